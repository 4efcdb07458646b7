import { existsSync, statSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import { type ApiSpec, type Config, distinct, entryOf, splitSource, UserError, withAnyPort } from '#core';
import { findInputs, InputText, isOpenApi, type LoadedSpec, loadSpec, placeOf, SPEC_EXTENSIONS } from '#inputs';
import { type SpecOutline, SpecOutlines } from '#store';
import { addedHeaders } from './added-headers.js';
import type { Project } from './project.js';

/** The files that may be OpenAPI files, among the config's inputs and those given to a command. */
export async function specCandidates(
  { inputs = [] }: Config,
  root: string,
  given: readonly string[],
  cwd: string,
): Promise<string[]> {
  const searches = [...inputs.map((input) => [input, root]), ...given.map((input) => [input, cwd])];
  const paths = searches
    .filter(([input = '']) => !/\.(?:http|rest|har|log|gor|sql)$/i.test(input))
    .map(([input = '', from = '']) => findInputs(input, from));
  return (await Promise.all(paths)).flat();
}

const without = (prefix: string, path: string): string =>
  `${path}/`.startsWith(`${prefix}/`) ? path.slice(prefix.length) || '/' : path;
const rebased = (prefix: string, endpoint: string): string => endpoint.replace(/\/.*/, (path) => without(prefix, path));

/** A project's OpenAPI files. Each is read when it is first needed, and its paths start where A's URL ends. */
export class ApiSpecs {
  private readonly loaded = new Map<string, LoadedSpec>();
  private readonly basePaths = new Map<string, string | undefined>();
  private found: InputText[] | undefined;
  private outlined: SpecOutline[] | undefined;

  constructor(
    private readonly project: Project,
    private readonly candidates: readonly string[],
  ) {
    for (const entry of [project.config.openapi ?? []].flat()) {
      const { file, basePath } = typeof entry === 'string' ? { file: entry, basePath: undefined } : entry;
      this.basePaths.set(resolve(project.root, file), basePath);
    }
  }

  private get files(): InputText[] {
    if (this.found) return this.found;
    const { root, goldens } = this.project;
    const open = (path: string): InputText => new InputText(path, placeOf(path, root));
    const configured = [...this.basePaths.keys()].map(open);
    const missing = configured.find(({ path }) => !statSync(path, { throwIfNoEntry: false })?.isFile());
    if (missing)
      throw new UserError('there is no such OpenAPI file', {
        place: missing.place,
        detail: 'Correct "openapi" in the config',
      });
    const recorded = distinct(goldens.all.map(({ golden }) => splitSource(golden.source).input))
      .filter((input) => SPEC_EXTENSIONS.includes(extname(input).toLowerCase()))
      .map((input) => resolve(root, input));
    const others = distinct([...this.candidates, ...recorded]).filter(
      (it) => !this.basePaths.has(it) && existsSync(it),
    );
    this.found = [...configured, ...others.sort().map(open).filter(isOpenApi)];
    return this.found;
  }

  private load(input: InputText): LoadedSpec {
    const options = { root: this.project.root, basePath: this.basePaths.get(input.path) };
    return entryOf(this.loaded, input.path, () => loadSpec(input, options));
  }

  /** The part of a base path that A's URL already holds. Where a command is not told of A, the goldens show it. */
  private prefixOf(base: string): string {
    const a = this.project.sides.targetConfig('a');
    if (a) return new URL(withAnyPort(a.url)).pathname.replace(/\/$/, '');
    const urls = this.project.goldens.all.flatMap(({ golden }) => golden.cases.map(({ request }) => request.url));
    const prefixes = [...`${base}/`.matchAll(/\//g)].map(({ index }) => base.slice(0, index));
    return prefixes.find((prefix) => urls.some((url) => url.startsWith(base.slice(prefix.length)))) ?? '';
  }

  private get outlines(): SpecOutline[] {
    const outlines = new SpecOutlines(this.project.root);
    this.outlined ??= this.files.map((input) =>
      outlines.of(input.path, this.basePaths.get(input.path), () => {
        const { spec, base, files } = this.load(input);
        return { base, endpoints: spec.operations.map(({ endpoint }) => endpoint), files: files.map((it) => it.path) };
      }),
    );
    return this.outlined;
  }

  /** The endpoints as the files have them, whatever A's URL. */
  get written(): string[] {
    return this.outlines.flatMap(({ endpoints }) => endpoints);
  }

  get endpoints(): string[] {
    return this.outlines.flatMap(({ base, endpoints }) => {
      const prefix = this.prefixOf(base);
      return endpoints.map((endpoint) => rebased(prefix, endpoint));
    });
  }

  of(input: InputText): ApiSpec {
    const { spec, base } = this.load(input);
    const prefix = this.prefixOf(base);
    const operations = spec.operations.map((operation) => ({
      ...operation,
      path: without(prefix, operation.path),
      endpoint: this.project.endpoints.renamed(rebased(prefix, operation.endpoint)),
    }));
    return { ...spec, operations };
  }

  isSupplied(header: string): boolean {
    return addedHeaders(this.project).some(([name]) => name.toLowerCase() === header.toLowerCase());
  }

  get hooked(): boolean {
    return this.project.config.auth !== undefined;
  }

  get all(): ApiSpec[] {
    return this.files.map((input) => this.of(input));
  }
}
