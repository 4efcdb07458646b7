import { type Entries, entriesIn, listIn, textIn } from '../loose.js';

export interface Server {
  /** Empty where the address is relative. */
  host: string;
  /** With no last slash. */
  base: string;
}

export const asBasePath = (path: string): string => path.replace(/^\/*/, '/').replace(/\/+$/, '');

function serverOf(entry: unknown): Server {
  const { url, variables } = entriesIn(entry);
  const address = (textIn(url) ?? textIn(entry) ?? '').trim().replace(/\{+([^{}]+)\}+/g, (whole, name: string) => {
    const variable = entriesIn(entriesIn(variables)[name]);
    return `${variable.default ?? listIn(variable.enum)[0] ?? whole}`;
  });
  // People leave out the scheme, or begin with a variable that they never define.
  const [, host = '', path = ''] =
    /^(?:[^/]*\/\/|(?=[\w-]+[.:]\w|localhost|\{))([^/]*)([^?#]*)/.exec(address) ?? /^()\.?([^?#]*)/.exec(address) ?? [];
  return { host: host.toLowerCase(), base: asBasePath(path) };
}

/** The servers that a file, a path or an operation lists, in the words of any version. */
export function serversOf({ servers, host, basePath }: Entries): Server[] {
  if (host === undefined && basePath === undefined) return listIn(servers).map(serverOf);
  return [{ host: textIn(host) ?? '', base: asBasePath(textIn(basePath) ?? '') }];
}
