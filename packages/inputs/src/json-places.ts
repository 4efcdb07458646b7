import type * as Jsonc from 'jsonc-parser';
import { jsonc, UserError } from '#core';

export type JsonPath = readonly (string | number)[];

/** The line of each value that lies `depth` keys deep in a JSON text, by its path as JSON. */
export function linesAtDepth(text: string, depth: number): Map<string, number> {
  const lines = new Map<string, number>();
  const note = (_offset: number, _length: number, line: number, _column: number, pathOf: () => JsonPath): boolean => {
    const path = pathOf();
    if (path.length === depth) lines.set(JSON.stringify(path), line + 1);
    return path.length < depth;
  };
  jsonc().visit(text, {
    onObjectBegin: note,
    onArrayBegin: note,
    // Without these, the visitor never comes back from a value that it was told to pass over.
    onObjectEnd: () => {},
    onArrayEnd: () => {},
    onLiteralValue: (_value, ...where) => void note(...where),
  });
  return lines;
}

/** Says where a text stops being JSON. */
export function jsonFault(text: string, place: string): UserError {
  if (text.trim() === '') return new UserError('the file is empty', { place });
  let fault = new UserError('the file is not valid JSON', { place });
  const onError = (code: Jsonc.ParseErrorCode, offset: number, length: number, line: number): never => {
    const name = jsonc().printParseErrorCode(code);
    const cut = text.slice(offset + length).trim() === '' && !/^[\]}]/.test(text.slice(offset, offset + 1));
    fault =
      cut && name !== 'EndOfFileExpected'
        ? new UserError('the file is cut short: it ends in the middle of its JSON', {
            place: `${place}:${line + 1}`,
            detail: 'Export or copy it again',
          })
        : new UserError(`the file is not valid JSON: ${name.replace(/\B[A-Z]/g, ' $&').toLowerCase()}`, {
            place: `${place}:${line + 1}`,
          });
    throw fault;
  };
  try {
    jsonc().visit(text, { onError }, { disallowComments: true });
  } catch {
    // Only a throw stops the visit at the first fault.
  }
  return fault;
}
