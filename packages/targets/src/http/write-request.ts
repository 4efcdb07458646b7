import { validateHeaderName, validateHeaderValue } from 'node:http';
import type { Socket } from 'node:net';
import { isSendable, pairsOf, type Upload, type WireRequest, wireHeader } from './wire.js';

const BODILESS = /^(?:GET|HEAD|OPTIONS|DELETE|TRACE)$/;

/** A request that is ready to go out. */
export interface Framed {
  /** One character for each byte. */
  head: string;
  body: WireRequest['body'];
  chunked: boolean;
}

/** Throws if the request holds what would end its line or a header early. */
export function frame({ method, url, headers, body }: WireRequest, host: string): Framed {
  validateHeaderName(method);
  if (/[^\x21-\xff]/.test(url))
    throw Object.assign(new TypeError('its path holds unescaped characters'), { code: 'ERR_UNESCAPED_CHARACTERS' });
  let head = `${method} ${url} HTTP/1.1\r\n`;
  if (wireHeader(headers, 'host') === undefined) head += `Host: ${host}\r\n`;
  for (let at = 0; at < headers.length; at += 2) {
    const name = headers[at] as string;
    const value = headers[at + 1] as string;
    validateHeaderName(name);
    validateHeaderValue(name, value);
    head += `${name}: ${value}\r\n`;
  }
  let chunked = wireHeader(headers, 'transfer-encoding') !== undefined;
  if (!chunked && wireHeader(headers, 'content-length') === undefined) {
    chunked = body !== undefined && !Buffer.isBuffer(body);
    if (chunked) head += 'Transfer-Encoding: chunked\r\n';
    else if (body || !BODILESS.test(method)) head += `Content-Length: ${(body as Buffer | undefined)?.length ?? 0}\r\n`;
  }
  if (wireHeader(headers, 'connection') === undefined) head += 'Connection: keep-alive\r\n';
  return { head: `${head}\r\n`, body, chunked };
}

function writePiece(socket: Socket, piece: Buffer, chunked: boolean): boolean {
  if (!chunked || piece.length === 0) return socket.write(piece);
  socket.cork();
  socket.write(`${piece.length.toString(16)}\r\n`, 'latin1');
  socket.write(piece);
  const room = socket.write('\r\n', 'latin1');
  socket.uncork();
  return room;
}

function writeEnd(socket: Socket, trailers: readonly string[] = []): void {
  const lines = pairsOf(trailers)
    .filter(isSendable)
    .map(([name, value]) => `${name}: ${value}\r\n`);
  socket.write(`0\r\n${lines.join('')}\r\n`, 'latin1');
}

/** It goes on after the response has come, since the target may still be reading. */
function upload(socket: Socket, body: Upload, chunked: boolean, sent: () => void): void {
  const resume = (): unknown => body.resume();
  socket.on('drain', resume).on('close', resume);
  body.on('data', (piece: Buffer) => socket.destroyed || writePiece(socket, piece, chunked) || body.pause());
  body.once('close', () => body.readableEnded || socket.destroy());
  body.once('end', () => {
    socket.off('drain', resume).off('close', resume);
    if (chunked && !socket.destroyed) writeEnd(socket, body.rawTrailers);
    sent();
  });
}

/** Calls `sent` once all of the request has been handed to the socket. */
export function writeRequest(socket: Socket, { head, body, chunked }: Framed, sent: () => void): void {
  const streams = body !== undefined && !Buffer.isBuffer(body);
  if (streams || (body === undefined && !chunked)) socket.write(head, 'latin1');
  else {
    socket.cork();
    socket.write(head, 'latin1');
    if (body) writePiece(socket, body, chunked);
    if (chunked) writeEnd(socket);
    socket.uncork();
  }
  if (streams) upload(socket, body, chunked, sent);
  else sent();
}
