import { defineConfig } from 'equiv';

const shop = {
  url: 'http://127.0.0.1:{port}',
  start: 'node server.js',
  ready: { path: '/products' },
  build: { header: 'x-build' },
  writes: true,
};

export default defineConfig({
  a: { ...shop, env: { SHOP_BUILD: 'express4' } },
  b: shop,
  inputs: ['requests'],
  golden: '../../golden',
  gate: {
    // A real gate keeps its defaults: 24 hours, and 300 exchanges at each endpoint.
    shadow: { duration: '2s', samples: 20 },
    // ../payments shows a service that has side effects to compare.
    waivers: [{ criterion: 'effects', reason: 'the shop calls no service and has no database' }],
  },
});
