import type { ApiSpec, Case, Endpoints } from '#core';
import type { InputText } from './input-text.js';

/** A case as its file has it, before its origin is dropped and its secrets are taken out. */
export interface ReadCase extends Omit<Case, 'name' | 'named'> {
  name?: string;
  /** The origin that the file names, if any. */
  origin?: string;
  /** Which of the file's flows it belongs to, such as a client or an endpoint. Default: the file is one flow. */
  part?: string;
  line: number;
  /** Its path was written with no variable, so it is the same whatever values a run is given. */
  fixedUrl?: true;
  /** A logged write. It only shows that its endpoint is in use, and gives way to a whole request to that endpoint in another input. */
  lacksBody?: true;
}

/** An entry that is not a request. */
export interface Skipped {
  file: string;
  line: number;
  reason: string;
  /** How many later entries were skipped for the same reason, and are not listed. */
  more?: number;
}

export interface ReadFile {
  cases: ReadCase[];
  /** Every request as the file has it, where `cases` are thinned or linked and the file is small enough to list whole. */
  asRead?: ReadCase[];
  /** How many requests each origin has, where `cases` are only a sample. */
  origins?: ReadonlyMap<string, number>;
  /** Some of its URLs begin with a variable that stands for the target, so an origin that it names is another system's. */
  namesTarget?: boolean;
  notices?: string[];
  skipped: Skipped[];
  generated: Record<string, string>;
  /** The values of the variables that are named like secrets. */
  secrets: Record<string, string>;
}

export interface InputFile extends ReadFile {
  /** Its path from the project's root, with forward slashes. */
  source: string;
}

/** What the project knows that bears on an OpenAPI file. */
export interface Specs {
  /** With paths that start where A's URL ends. */
  of(input: InputText): ApiSpec;
  /** Whether A is sent a credential in this header whatever a case says. */
  isSupplied(header: string): boolean;
  /** Whether the config has an `auth` hook. */
  hooked: boolean;
}

export interface ReadContext {
  /** The file's path, as messages show it. */
  file: string;
  /** The folder that its relative paths start from. */
  folder: string;
  /** From `--var`. They win over the file's own. */
  variables: Readonly<Record<string, string>>;
  /** From `--env`: an environment's name, or the path of its file from `root`. */
  env?: string;
  /** The project's folder. */
  root: string;
  endpoints: Endpoints;
  specs: Specs;
}

/** Turns one kind of users' file into cases. */
export interface Reader {
  /** The kind of file, as a sentence names it. */
  title: string;
  /** The files that a folder is searched for. */
  extensions: readonly string[];
  /** Whether a file is of this kind. It looks at `extension` and `head` alone. The first reader to say so reads it. */
  recognises(input: InputText): boolean;
  /** Whether to try a file that the user named outright, and that no reader recognises. */
  presumes?(input: InputText): boolean;
  read(input: InputText, context: ReadContext): ReadFile | Promise<ReadFile>;
}
