// Runs first in each thread and Node process that an intercepted side starts.
import { request } from 'node:http';
import { ESCAPE_HEADER } from './escape.js';
import { interceptAll } from './intercept.js';
import { ROUTES } from './offspring.js';
import type { Routes } from './route.js';

const routes: Routes = JSON.parse(process.env[ROUTES] ?? '[]');

// A stand-in is all of equiv that it can reach.
interceptAll(routes, (bypass) => {
  const route = 'escaped' in bypass && routes.find(({ name }) => name === bypass.escaped);
  if (route)
    request(route.address, { headers: { [ESCAPE_HEADER]: '1' } })
      .on('error', () => {})
      .end();
});
