// The shadow proxy that a team would write without equiv. usage: by-hand.js A B PORT. GET /stats gives its counts.
import { createServer } from 'node:http';
import { create } from 'jsondiffpatch';

const [a, b, port] = process.argv.slice(2);
const differ = create({ objectHash: (item) => `${(item as { id: number }).id}` });
const counts = { matched: 0, diverged: 0 };
let requests = 0;

createServer(async ({ url }, response) => {
  if (url === '/stats') {
    const pending = requests - counts.matched - counts.diverged;
    return void response.end(JSON.stringify({ requests, counts, pending }));
  }
  requests++;
  const ours = await fetch(`${a}${url}`);
  const text = await ours.text();
  response.writeHead(ours.status, { 'content-type': 'application/json' }).end(text);
  const theirs = await (await fetch(`${b}${url}`)).json();
  counts[differ.diff(JSON.parse(text), theirs) ? 'diverged' : 'matched']++;
}).listen(Number(port), '127.0.0.1');
