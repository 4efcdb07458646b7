import type { Source } from '#core';
import type { ReadCase, ReadContext } from '../reader.js';
import { chooseEnvironment, type Environments } from '../written/environment.js';
import { attempt, Unsendable } from '../written/unsendable.js';
import type { Definition, Dialect, Variables } from '../written/variables.js';
import { dotenvOf, editorEnvironments } from './environments.js';

const REFERENCE = /^(.+?)\.response\.(body|headers)(?:[.](.+)|(\[.+))?$/is;
/** httpyac names a response's body after its request, and all of the response by that name and `Response`. */
const SHORT_REFERENCE = /^([\p{L}\p{M}\w-]+?)(?:Response\.(parsedBody|body|headers))?([.[].+)?$/su;
const OUTSIDE = /^\$(?:(processEnv\s+|env\.)|dotenv\s+)(%?)([\w.-]+)$/i;

function sourceOf(part: string, path = '*'): Source {
  if (part.toLowerCase() === 'headers') return { at: `header:${path.replace(/^\[?["']|["']\]?$/g, '').toLowerCase()}` };
  if (path === '*') return { at: 'body' };
  return { at: /^[$/]/.test(path) ? path : `$${path.startsWith('[') ? '' : '.'}${path}` };
}

/** The variables that `.http` files have beyond their own: environments, `.env`, and earlier responses. */
export class EditorDialect implements Dialect {
  readonly environment: Dialect['environment'];
  /** The requests so far, by their names. */
  readonly requests = new Map<string, ReadCase>();
  private readonly shared: Environments['shared'];
  private dotenv: ReturnType<typeof dotenvOf> | undefined;

  constructor(private readonly context: ReadContext) {
    const environments = editorEnvironments(context);
    this.shared = environments.shared;
    this.environment = chooseEnvironment(environments, context.env, context.file);
  }

  advice(name: string): string {
    return `Define it with "@${name} = …" in the file`;
  }

  private outside([, ofProcess, indirect, written = '']: RegExpExecArray, variables: Variables): Definition {
    const name =
      indirect && variables.isDeclared(written) ? variables.hidden.reveal(variables.fill(`{{${written}}}`)) : written;
    const given = variables.given(name);
    if (ofProcess)
      return given ?? variables.fromProcess(name) ?? new Unsendable(`the environment variable ${written} is not set`);
    this.dotenv ??= dotenvOf(this.context);
    const value = this.dotenv.get(name);
    // Where a project is checked out afresh, as in CI, the process holds what `.env` does elsewhere.
    const found = value === undefined ? variables.fromProcess(name) : { filled: variables.hidden.hide(name, value) };
    return (
      given ??
      found ??
      new Unsendable(
        `${written} is not set in a .env file`,
        `Set it there or in the environment, or pass --var ${written}=…`,
      )
    );
  }

  private reference(name: string, variables: Variables): Definition | undefined {
    const long = REFERENCE.exec(name);
    const [, handle = '', part = 'body', path, indexed] = long ?? SHORT_REFERENCE.exec(name) ?? [];
    const maker = this.requests.get(handle);
    // A lone word is a variable that happens to be called as a request is.
    if (!long && !(maker && path)) return undefined;
    if (!maker)
      return new Unsendable(
        `{{${name}}} refers to no earlier request`,
        `Put "# @name ${handle}" above the request that it means`,
      );
    return { filled: variables.capture(name, maker, sourceOf(part, (path ?? indexed)?.replace(/^\./, ''))) };
  }

  special(name: string, variables: Variables): Definition | undefined {
    const outside = OUTSIDE.exec(name);
    const shared = this.shared.get(/^\$shared\s+(.+)$/.exec(name)?.[1] ?? '');
    if (shared) return variables.settingOf(name.replace(/^\S+\s+/, ''), shared);
    return attempt(() => (outside ? this.outside(outside, variables) : this.reference(name, variables)));
  }
}
