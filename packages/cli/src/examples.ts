/** What `--help` ends with: for equiv itself, and for each command. */
export const EXAMPLES = {
  equiv: [
    'equiv diff --a http://localhost:3000 --b http://localhost:3001 requests.http',
    'equiv init',
    'equiv record --help',
  ],
  init: [
    'equiv init --a http://localhost:3000 --b http://localhost:3001',
    'equiv init --a sqlite:shop.db --b postgres://localhost/shop',
    'equiv init --kind module --a moment --b dayjs',
  ],
  list: ['equiv list requests/orders.http', 'equiv list visit.har --origin https://shop.example'],
  diff: [
    'equiv diff --a http://localhost:3000 --b http://localhost:3001 requests.http',
    'equiv diff --group orders --writes-a --writes',
  ],
  record: [
    'equiv record --a http://localhost:3000 requests/',
    'equiv record --a http://localhost:3000 --listen 8080',
    'equiv record --update',
  ],
  test: ['equiv test --b http://localhost:3001', 'equiv test --case "first page"', 'equiv test --contract'],
  explore: ['equiv explore --time 2m --keep', 'equiv explore --seed 1 --runs 5000'],
  data: ['equiv data --a sqlite:shop.db --b postgres://localhost/shop', 'equiv data --table orders'],
  freeze: ['equiv freeze'],
  shadow: [
    'equiv shadow --a http://localhost:3000 --b http://localhost:3001 --listen 8080',
    'equiv shadow --listen 0.0.0.0:8080 --admin 9090 --exclude "GET /export"',
  ],
  show: ['equiv show 3fa9c1', 'equiv show 3fa9c1 --keep'],
  accept: ['equiv accept 3fa9c1 --reason "ids are strings from now on"', 'equiv accept'],
  resolve: ['equiv resolve 3fa9c1'],
  sign: ['equiv sign invoice-mail --by "$USER"'],
  inventory: ['equiv inventory --out docs --openapi'],
  audit: ['equiv audit --min 95'],
  plan: ['equiv plan --out docs', 'equiv plan --check'],
  secrets: ['equiv secrets'],
  redact: ['equiv redact'],
  report: ['equiv report --group orders', 'equiv report --evidence staging/evidence --html gate.html'],
};
