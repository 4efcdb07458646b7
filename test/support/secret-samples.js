const KEY = 'Zq81xK0pLm42Vb7Tn3Rw9c';

/** Texts as services and programs write them, each with its secret between « and ». */
export const WITH_SECRET = [
  // Files of settings.
  'db:\n  password: «swordfish»\n  host: db\n',
  'db:\r\n  password:   «Tr0ub@dor!3»  # production\r\n',
  'password: «correct horse battery»\n',
  'password: |\n  «swordfish»\n',
  `password: "«it's a s3cret»"\n`,
  'env:\n  - name: DB_PASSWORD\n    value: «swordfish»\n',
  'environment:\n  - POSTGRES_PASSWORD=«sword&fish»\n',
  '\ufeffpassword: «swordfish»\r\n',
  '[db]\npassword    = «swordfish»',
  '[db]\npassword = """«swordfish»"""\n',
  '[default]\naws_secret_access_key = «wJalrXUtnFEMI/KMDENG/bPxRfiCYmadeupKEY»\n',
  'spring.datasource.password=«sword;fish»\n',
  'export SECRET_KEY=«django-a&b^c#1(x)»\n',
  'PGPASSWORD=«swordfish» psql',
  'DBPASS=«swordfish»',
  `STRIPE_KEY=«${KEY}»\n`,
  `APP_KEY=base64:«${KEY}=»\n`,
  '<add key="DbPassword" value="«swordfish»"/>',
  'machine db login ann password «sw0rdfish»\n',
  // Connection strings.
  'redis://:«swordfish»@db:6379',
  'postgres://app:«p@ssw0rd»@db/shop',
  'smtp://ann@shop.example:«swordfish»@mail/',
  String.raw`{"url":"postgres:\/\/app:«swordfish»@db\/shop"}`,
  'Server=db;Pwd={«sword;fish»};',
  `AccountName=shop;AccountKey=«${KEY}==»;`,
  'app:«swordfish»@tcp(db:3306)/shop',
  'jdbc:oracle:thin:scott/«swordfish»@db:1521',
  // Logs and errors.
  '{"user"=>"ann", "password"=>"«swordfish»"}',
  "['password' => '«swordfish»']",
  'loaded db.password = «sw0rdfish»\n',
  '[password] => «sw0rdfish»\n',
  `> Authorization: Token «${KEY}»\n`,
  `sent authorization: bearer «${KEY}»`,
  `Invalid API key: «${KEY}»`,
  `invalid token "«${KEY}»"`,
  `Your password is «${KEY}».`,
  '{"password":"«this is my s3cret»"}',
  // OAuth and CAS.
  `code=«${KEY}»&grant_type=authorization_code`,
  `{"grant_type":"authorization_code","code":"«${KEY}»"}`,
  `{"code":"«${KEY}»","grant_type":"authorization_code"}`,
  `/back?code=«4%2F0A${KEY}.x9»&state=1`,
  `<a href="/back?state=1&amp;code=«${KEY}»">`,
  `/back#code=«${KEY}»`,
  `{"device_code":"«${KEY}»"}`,
  `/back?ticket=«ST-1-${KEY}»`,
  // Shapes.
  ...['sk-proj-', 'sk-ant-', 'glpat-', 'whsec_'].map((vendor) => `use «${vendor}${KEY}»`),
  `-----BEGIN RSA PRIVATE KEY-----«\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,AB\n\n${KEY}\n»-----END RSA`,
  `ann:«$2b$10$${KEY}${KEY}123456789»`,
  `ann:«$argon2id$v=19$m=65536,t=3,p=4$${KEY}$${KEY}»`,
];

/** Texts that only look as if they held one. */
export const WITHOUT_SECRET = [
  '{"token_type":"Bearer","password_required":true,"has_password":"yes","credentials":"same-origin"}',
  '{"label":"Password:","size":12}',
  '{"forgot_password":"Forgot your password?","reset_password":"/account/reset"}',
  '{"session":"Morning keynote","signature":"Best regards, Ann","salt":"1 teaspoon"}',
  '{"session":"2024-01-01T10:00:00Z"}',
  '{"password":"[FILTERED]"}',
  '{"pass":120,"fail":3}',
  'PASS: test_login\n# pass: 12\n',
  'HOME=/home/ann\nPWD=/home/ann/shop\n',
  `CACHE_KEY=${KEY}\n`,
  'db:\n  password: $DB_PASSWORD\n  secret: !vault shop\n  api_key: <your key>\n',
  'password = getpass()\npassword = self.password\n  password: string;\n',
  'Password: eight signs or more\nUnexpected token: punctuation\nthe password sha256sum differs',
  'commit 3f786850e387550fdab836ed7e6dc881de23001b\n\n    Refresh the token automatically\n',
  '/cart?code=SUMMER-SALE-2024-EU',
  `/items?barcode=${KEY}`,
  'http://shop.example:8080?email=ann@shop.example',
  'the Basic 2024-plan has disk_live_migration_enabled_flag',
];

export const unmarked = (sample) => sample.replace(/[«»]/g, '');
