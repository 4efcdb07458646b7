import type { RunEvent } from './events.js';
import type { Side } from './observation.js';

interface CaseBase {
  /** Default: the request or the call, in one line. */
  name?: string;
  /** Cases with the same `flow` share cookies and made values, and a golden file. Default: all are one flow. */
  flow?: string;
  /** Where its file has it. Default: its position in the list. */
  line?: number;
}

/** A case for an HTTP service. */
export interface HttpCase extends CaseBase {
  /** Default: GET. */
  method?: string;
  /** A path with its query. An origin before it is replaced by the target's. */
  url: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  /** A body to send as JSON, with that media type. */
  json?: unknown;
  /** Whose credentials it carries, for the `auth` hook. */
  identity?: string;
}

/** What a call takes besides its arguments. */
export interface CallSettings {
  /** Default: `function`, else the name of the input. */
  endpoint?: string;
  /** Which of a module's functions to call. Default: the target's `export`. */
  function?: string;
  /** These three are for a command. */
  stdin?: string | Uint8Array;
  files?: Record<string, string | Uint8Array>;
  env?: Record<string, string>;
}

/** A case for a command or a function. */
export interface CallCase extends CaseBase, CallSettings {
  args: readonly unknown[];
}

/** A case for a database. */
export interface QueryCase extends CaseBase {
  sql: string;
  /** The values for its `?` or `$1`, either of which serves on any engine. */
  params?: readonly (string | number | bigint | boolean | null | Uint8Array)[];
  /** Default: the first table that it names, else the name of the input. */
  endpoint?: string;
}

/** One input, as code writes it. */
export type CaseInput = HttpCase | CallCase | QueryCase;

/** Reads bodies of some media types. What it gives is redacted, compared and stored as JSON, in place of the bytes. */
export interface BodyFormat {
  name: string;
  /** Such as `application/msgpack`, with no parameters. */
  types: readonly string[];
  /** Those of the files that a command writes in this format, such as `.msgpack`. */
  extensions?: readonly string[];
  /** Whatever it leaves out is not compared, so it throws on a body that it cannot read whole. It must not wait. */
  parse(body: Buffer, contentType: string): unknown;
}

/** A user's file. One whose name ends in `.gz` is unpacked on the way. */
export interface InputFile {
  path: string;
  /** Its first 64 KiB. */
  readonly head: string;
  /** All of it, as UTF-8 with no byte order mark. */
  readonly text: string;
}

/** Turns one kind of file into cases. */
export interface InputReader {
  /** The kind of file, as a sentence names it. */
  name: string;
  /** Such as `.csv`. */
  extensions: readonly string[];
  /** Whether a file with one of the extensions is of this kind. Default: it is. */
  recognises?(file: InputFile): boolean;
  read(file: InputFile): readonly CaseInput[] | Promise<readonly CaseInput[]>;
}

/** A running target of a plugin's kind: one that is called as a function is, or one that answers HTTP requests. */
export type OpenTarget = { close?(): unknown } & (
  | {
      /** What it returns is compared, and if it throws, the side gave no answer. Calls overlap, and are repeated. */
      // biome-ignore lint/suspicious/noExplicitAny: a plugin annotates the arguments that its cases have
      call(...args: any[]): unknown;
      /** Whether a call changes nothing. Any other is made only where the target has `writes: true`. */
      // biome-ignore lint/suspicious/noExplicitAny: as for `call`
      isRead?(...args: any[]): boolean;
    }
  | {
      /** It gets a write only where the target has `writes: true`. */
      fetch(request: Request): Response | Promise<Response>;
    }
);

/** A way to reach a side, which a config chooses with `{ "kind": NAME, "options": … }`. */
// biome-ignore lint/suspicious/noExplicitAny: each kind has options of its own
export interface TargetKind<Options = any> {
  name: string;
  /** Whether each `open` gives fresh state, so that whole flows can be replayed to learn noise. Default: false. */
  fresh?: boolean;
  /** `root` is the project's folder. Without `writes`, the side was not declared disposable. */
  open(options: Options, context: { side: Side; root: string; writes: boolean }): OpenTarget | Promise<OpenTarget>;
}

/** Follows every run of a project. */
export interface RunReporter {
  name: string;
  /** Called once for each run. The run waits at its end for the promises that the returned function gave. */
  start(context: { root: string }): (event: RunEvent) => unknown;
}

export interface Plugin {
  name: string;
  /** Change it when the plugin's behaviour changes and its functions' own text does not, so that older evidence lapses. */
  version?: string;
  targets?: readonly TargetKind[];
  formats?: readonly BodyFormat[];
  readers?: readonly InputReader[];
  reporters?: readonly RunReporter[];
}

/** A plugin, or the path or package of a module whose default export is one, or is a function from `options` to one. */
export type PluginConfig = Plugin | string | { module: string; options?: unknown };

/** A side that a plugin reaches. */
export interface PluginTargetConfig {
  /** A shell command that prints its build. */
  build?: { command: string };
  /** The name of one of the plugins' target kinds. */
  kind: string;
  options?: unknown;
  /** Declares it disposable: equiv may send it writes. Default: false. */
  writes?: boolean;
  /** How long one answer may take. Default: 30s. */
  timeout?: string;
}
