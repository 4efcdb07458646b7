// The payment service. It prints each charge that it takes.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

let charges = 0;

const server = createServer(async (request, response) => {
  if (request.method !== 'POST' || request.url !== '/charges') return response.writeHead(404).end();
  const { customer, amount } = await json(request);
  console.log(`charged ${customer} ${amount} cents`);
  response.writeHead(201, { 'content-type': 'application/json' }).end(JSON.stringify({ id: `ch_${++charges}` }));
}).listen(process.env.PAYMENTS_PORT ?? 4242, '127.0.0.1', () => console.log(`listening on ${server.address().port}`));
