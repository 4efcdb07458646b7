import { escapeRegExp } from '../support/text.js';
import { UserError } from '../vocabulary/error.js';

const ROUTE = /^(?:([A-Za-z]+|\*)\s+)?(\/\S*|(?<=^CALL\s+)\S+)$/;
const PARAMETER = /(\{[^{}/]+\}|(?<=\/):\w+|\*+)/;

/** A pattern such as `GET /orders/{id}`, `/orders/:id`, `/admin/*` or `CALL format`. With no method, it takes any. */
export class Route {
  readonly method: string | undefined;
  readonly path: string;
  private readonly pattern: RegExp;
  private readonly pieces: string[];

  constructor(text: string) {
    const [, method, path] = ROUTE.exec(text.trim()) ?? [];
    if (!path) {
      throw new UserError(`${JSON.stringify(text)} is not a route`, {
        detail: 'Write it as "GET /orders/{id}" or "/admin/*", or as "CALL NAME" for a command or a function',
      });
    }
    this.method = method === '*' ? undefined : method?.toUpperCase();
    this.path = path.replace(/(?<=\/):(\w+)/g, '{$1}');
    this.pieces = this.path.split(PARAMETER);
    const piece = (part: string, index: number): string => {
      if (index % 2 === 0) return escapeRegExp(part);
      return part.startsWith('*') ? '(.*)' : '([^/]+)';
    };
    this.pattern = new RegExp(`^${this.pieces.map(piece).join('')}$`, 's');
  }

  /** The values of the parameters, by how the pattern writes them, if the request fits. */
  match(method: string, path: string): Map<string, string> | undefined {
    const found = (this.method ?? method) === method ? this.pattern.exec(path) : null;
    return found
      ? new Map(found.slice(1).map((value, index) => [this.pieces[2 * index + 1] as string, value]))
      : undefined;
  }

  get parameters(): string[] {
    return this.pieces.filter((_, index) => index % 2 === 1);
  }

  fill(values: ReadonlyMap<string, string>): string {
    return this.pieces.map((piece, index) => (index % 2 === 0 ? piece : values.get(piece))).join('');
  }
}

export function pathOf(url: string): string {
  const query = url.indexOf('?');
  return query < 0 ? url : url.slice(0, query);
}

/** What follows the first `?`, which may hold further ones. */
export const queryOf = (url: string): string => url.slice(pathOf(url).length + 1);

const PREFIX = /^(?:api|rest|v\d+(?:\.\d+)?|\{.*\}|[-_~]?)$/i;

/** The segments of a URL's path that say what it is about. */
export const segmentsOf = (url: string): string[] =>
  pathOf(url)
    .split('/')
    .filter((segment) => !PREFIX.test(segment));
