import { callFileReader } from './calls/call-file.js';
import { curlReader } from './curl/curl-file.js';
import { goReplayReader } from './goreplay/goreplay.js';
import { harReader } from './har/har.js';
import { httpFileReader } from './http/http-file.js';
import { accessLogReader } from './logs/access-log.js';
import { openApiReader } from './openapi/openapi-file.js';
import { postmanReader } from './postman/collection.js';
import type { Reader } from './reader.js';
import { sqlFileReader } from './sql/sql-file.js';

/** In the order in which they are asked whether a file is theirs. */
export const READERS: readonly Reader[] = [
  sqlFileReader,
  httpFileReader,
  openApiReader,
  harReader,
  postmanReader,
  goReplayReader,
  curlReader,
  callFileReader,
  accessLogReader,
];
