import { posix } from 'node:path';
import { queryRequest, splitSql, UserError } from '#core';
import { lineCounter } from '../line-counter.js';
import type { ReadCase, Reader, Skipped } from '../reader.js';

/** As sqlc, Yesql and PgTyped name a query, and as `.http` files name a request. */
const NAME = /^(?:--|#|\/\*+)\s*(?:name\s*:|@name\b\s*[:=]?|#{3,})\s*([^\s#].*?)(?:\s+:\w+)*\s*(?:\*\/|$)/im;

/** A script of statements, which is one flow. */
export const sqlFileReader: Reader = {
  title: '.sql files',
  extensions: ['.sql'],
  recognises: ({ extension }) => extension === '.sql',
  read({ text: written, place }) {
    // A checkout's line ends must not change a case.
    const text = written.replace(/\r\n?/g, '\n');
    const { statements, unclosed } = splitSql(text);
    const lineAt = lineCounter(text);
    if (unclosed)
      throw new UserError(`a ${unclosed.kind} starts here and never ends`, {
        place: `${place}:${lineAt(unclosed.start)}`,
      });
    const cases: ReadCase[] = [];
    const skipped: Skipped[] = [];
    for (const { start, text: sql, comments, skipped: reason } of statements) {
      const line = lineAt(start);
      const name = comments.flatMap((comment) => NAME.exec(comment)?.[1] ?? []).at(-1);
      if (reason) skipped.push({ file: place, line, reason });
      else cases.push({ name, line, request: queryRequest({ sql }, posix.parse(place).name) });
    }
    return { cases, skipped, generated: {}, secrets: {} };
  },
};
