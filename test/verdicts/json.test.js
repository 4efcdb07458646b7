import { test } from 'vitest';
import { different, expectVerdicts, same, unverified } from '../support/pairs.js';
import { json, reply } from '../support/server.js';

const lines = (body) => reply('application/x-ndjson', body);
const problem = (body) => reply('application/problem+json', body);
const mislabelled = (body) => reply('text/html', body);
const nested = (depth, leaf) => json(`${'['.repeat(depth)}${leaf}${']'.repeat(depth)}`);

test('JSON is compared by its exact values, however it is written', () =>
  expectVerdicts([
    same('keys in another order', json('{"x":{"p":1,"q":[2]},"y":0}'), json('{"y":0,"x":{"q":[2],"p":1}}')),
    same('an escaped key', json('{"\\u00e9":1,"z":2}'), json('{"z":2,"é":1}')),
    same('exponents', json('[100,0.5,-0.0,1e400]'), json('[1E+2,5e-1,0,10e399]')),
    same('a long number with trailing zeros', json('[12345678901234567890.50]'), json('[12345678901234567890.5]')),
    same('a suffixed type', problem('{"p":1,"q":2}'), problem('{"q":2,"p":1}')),
    same('the same broken text', json('{"open":')),
    same('repeated keys spaced otherwise', json('{"k":1,"k":2}'), json('{ "k": 1, "k": 2 }')),
    same('nesting past the limit', nested(5000, 1)),
    same('JSON sent as HTML', mislabelled('{"p":1,"q":2}'), mislabelled('{"q":2,"p":1}')),
    same('lines with other ends', lines('{"p":1,"q":2}\n[3]\n'), lines('{"q":2,"p":1}\r\n[3]')),
    different('the last of 25 digits', json('[1234567890123456789012345]'), json('[1234567890123456789012346]')),
    different('numbers too small for a double', json('[1e-400]'), json('[2e-400]')),
    different('a shadowed key', json('{"k":1,"k":2}'), json('{"k":3,"k":2}')),
    different('repeated keys swapped', json('{"k":1,"k":2}'), json('{"k":2,"k":1}')),
    different('a key repeated on B', json('{"k":2}'), json('{"k":2,"k":2}')),
    different('a key named toString', json('{"toString":1}'), json('{}')),
    different('lone surrogates', json('"\\ud800"'), json('"\\ud801"')),
    different('true and one', json('[true]'), json('[1]')),
    different('an empty object and an empty array', json('{}'), json('[]')),
    different('null and no body', json('null'), json('')),
    different('a trailing comma', json('[1]'), json('[1,]')),
    different('a leading zero', json('[1]'), json('[01]')),
    different('text after the value', json('{"k":1}'), json('{"k":1} Warning')),
    different('a byte order mark', json('{"k":1}'), json('\uFEFF{"k":1}')),
    different('broken on both sides and reordered', json('{"p":NaN,"q":1}'), json('{"q":1,"p":NaN}')),
    different('a leaf at the limit of nesting', nested(510, 1), nested(510, 2)),
    unverified('a leaf past the limit of nesting', nested(5000, 1), nested(5000, 2)),
    different('spaces in JSON sent as HTML', mislabelled('{"s":"p  q"}'), mislabelled('{"s":"p q"}')),
    different('lines in another order', lines('1\n2\n'), lines('2\n1\n')),
    different('two values on one line', lines('{}\n{}\n'), lines('{}{}\n')),
  ]));
