// Each start gets a new database, so both sides are disposable.
const side = (program) => ({
  url: 'http://127.0.0.1:{port}',
  start: `mkdir -p .equiv && ${program} {port} .equiv/shop-{port}.db`,
  database: 'sqlite:.equiv/shop-{port}.db',
  writes: true,
});

export default {
  a: side('python3 old.py'),
  b: side('node new.js'),
  inputs: ['shop.http'],
  dependencies: {
    payments: { url: `http://127.0.0.1:${process.env.PAYMENTS_PORT ?? 4242}`, env: 'PAYMENTS_URL' },
  },
};
