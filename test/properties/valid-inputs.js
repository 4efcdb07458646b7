// Small files that use most of what each reader knows.
import { gorRecord } from '../support/captures.js';

export const HTTP = `@host = http://shop.test
@id = {{$randomInt 1 9}}
### Log in
# @name login
POST {{host}}/login?at={{$datetime iso8601 -1 d}} HTTP/1.1
Content-Type: application/json
Authorization: Basic ann secret

{"user": "{{$dotenv USER}}", "n": {{id}}, "t": "{{$timestamp 2 h}}"}

> {% client.global.set("token", response.body.data[0].token); %}

###
GET {{host}}/orders/{{login.response.body.$.id}}
  ?page=1
  &q={{%id}}
Cookie: sid={{token}}

###
POST {{host}}/graphql
X-Request-Type: GraphQL

query Q($a: Int) { a(b: $a) }

{"a": 1}

###
PUT /files
Content-Type: multipart/form-data; boundary=b

--b
Content-Disposition: form-data; name="password"

< ./none.txt
--b--
`;

export const CURL = [
  `T=abc; export U="http://shop.test"
curl "$U/a/[1-3]?q={x,y}" -H 'Authorization: Bearer '"\${T:-d}" -u ann:pw -b 'a=1; b=2' \\
  --data-raw $'{"a":"\\u00e9\\x41\\101\\n"}' --compressed | jq .
ID=$(curl -s -XPOST $U/b --json @- <<EOF | jq -r .id
{"t": "$T"}
EOF
)
curl -G --url $U/c/$ID --data-urlencode 'q=a b' -r 0-9 --next -F 'f=x;type=text/plain' -F g=@none http://shop.test/d
`,
  'curl ^"http://shop.test/a?b=^%^20^" ^\r\n  -H ^"accept: */*^" ^\r\n  --data-raw ^"^{^\\^"a^\\^":1^}^"\r\n',
];

export const LOG = [
  '10.0.0.1 - ann [01/Feb/2024:10:00:00 +0000] "GET /a/1?q=\\x22 HTTP/1.1" 200 5 "http://shop.test/" "agent"',
  'shop.test:443 ::1 - - [01/Feb/2024:10:00:01 +0000] "POST http://shop.test/b HTTP/2.0" 201 -',
  '{"ts":1,"request":{"method":"GET","uri":"/c","host":"shop.test","headers":{"Accept":["*/*"]}},"status":200}',
  'https 2024-02-01T10:00:00.0Z app/x 10.0.0.1:1 10.0.0.2:80 0.0 0.1 0.0 200 200 1 2 "GET https://shop.test:443/d HTTP/1.1" "-"',
  '#Fields: date time cs-method cs-uri-stem cs-uri-query sc-status',
  '2024-02-01 10:00:00 GET /e a=1 200',
].join('\n');

export const GOREPLAY = Buffer.concat([
  gorRecord(1, 1, 'POST /login HTTP/1.1\r\nHost: shop.test\r\nTransfer-Encoding: chunked\r\n\r\n3\r\na=1\r\n0\r\n\r\n'),
  gorRecord(2, 1, 'HTTP/1.1 200 OK\r\nSet-Cookie: sid=4f9a1c7e5b3d2a60\r\nContent-Length: 9\r\n\r\n{"id":41}'),
  gorRecord(1, 2, 'GET /orders/41 HTTP/1.1\r\nHost: shop.test\r\nCookie: sid=4f9a1c7e5b3d2a60\r\n\r\n'),
]).toString();

export const SQL = `-- name: first :many
SELECT 'a;''b', "c;", \`d\`, E'\\';' FROM t /* ; /* x */ */ ORDER BY 1;
CREATE FUNCTION f() RETURNS int AS $x$ BEGIN RETURN 1; END $x$;
CREATE TRIGGER g AFTER INSERT ON t BEGIN UPDATE t SET a = CASE WHEN 1 THEN 2 END; END;
\\set a 1
DELIMITER //
INSERT INTO users (name, password) VALUES ('ann', 'hunter22')//
DELIMITER ;
COPY t FROM stdin;
1
\\.
WITH w AS (DELETE FROM t RETURNING *) SELECT * FROM w;
`;

export const SCRIPT = `const { id, items: [first] } = pm.response.json();
let url = \`/a/\${id}\` + JSON.parse(responseBody).next['x'];
pm.test('ok', () => { if (first) pm.environment.set('id', first.id.toString()); });
pm.globals.set("n", Date.now()); pm.variables.set('u', pm.variables.replaceIn('{{$guid}}') + url);
postman.setEnvironmentVariable('etag', pm.response.headers.get('ETag'));`;

const pair = (key, value) => ({ key, value });

export const postman = (script = SCRIPT) => ({
  info: { name: 'shop', schema: 'https://schema.getpostman.com/json/collection/v2.1.0/collection.json' },
  variable: [pair('base', 'http://shop.test')],
  auth: { type: 'basic', basic: [pair('username', 'ann'), pair('password', 'pw')] },
  item: [
    {
      name: 'make',
      event: [{ listen: 'test', script: { exec: script.split('\n') } }],
      request: {
        method: 'POST',
        header: [pair('Accept', '*/*')],
        url: { raw: '{{base}}/a/:k', host: ['{{base}}'], path: ['a', ':k'], variable: [pair('k', '1')] },
        body: { mode: 'raw', raw: '{"a":1}', options: { raw: { language: 'json' } } },
      },
    },
    {
      name: 'folder',
      auth: { type: 'apikey', apikey: [pair('key', 'k'), pair('value', '{{etag}}'), pair('in', 'query')] },
      item: [
        { request: '{{base}}/a/{{id}}?n={{n}}&u={{u}}' },
        { request: { method: 'PUT', url: '{{base}}/b', body: { mode: 'formdata', formdata: [pair('a', 'b')] } } },
        { request: { method: 'POST', url: '{{base}}/g', body: { mode: 'graphql', graphql: { query: '{a}' } } } },
      ],
    },
  ],
});

const thing = { 'application/json': { schema: { $ref: '#/components/schemas/Thing' } } };
const link = { operationId: 'read', parameters: { id: '$response.body#/id' } };

export const OPENAPI = {
  openapi: '3.0.3',
  info: { title: 'shop', version: '1' },
  servers: [{ url: 'http://shop.test/{v}', variables: { v: { default: 'v1' } } }],
  security: [{ key: [] }],
  paths: {
    '/things': {
      post: { requestBody: { content: thing }, responses: { 201: { content: thing, links: { link } } } },
    },
    '/things/{id}': {
      parameters: [{ name: 'id', in: 'path', required: true, schema: { type: 'integer', minimum: 1 } }],
      get: {
        operationId: 'read',
        parameters: [{ name: 'q', in: 'query', required: true, style: 'deepObject', example: { a: 1 } }],
        responses: { 200: { content: thing } },
      },
    },
  },
  components: {
    securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Key' } },
    schemas: {
      Thing: {
        required: ['id', 'parts'],
        allOf: [{ properties: { id: { type: 'string', pattern: '^a{2}$', minLength: 2 } } }],
        properties: { parts: { type: 'array', minItems: 1, items: { $ref: '#/components/schemas/Thing' } } },
      },
    },
  },
};

export const OPENAPI_YAML = `swagger: "2.0"
basePath: /v1
paths:
  /a/{id}: &item
    post:
      consumes: [multipart/form-data]
      parameters:
        - { name: id, in: path, type: array, items: { enum: [1, 2] }, collectionFormat: pipes }
        - $ref: '#/parameters/file'
      responses: { 200: { schema: { $ref: '#/definitions/A' } } }
  /b/{id}: { <<: *item }
parameters: { file: { name: f, in: formData, type: file, required: true } }
definitions: { A: { $ref: '#/definitions/B' }, B: { type: number, multipleOf: 0.5 } }
`;

export const CALLS = [
  {
    name: 'one',
    args: ['-a', { $bigint: '1' }, { $date: '2030-01-01' }],
    stdin: 'x',
    env: { A: 'b' },
    files: { a: 'b' },
  },
  { name: 'two', sql: 'SELECT ?', params: [1] },
];
