import { isOf, migratedHost, originNotices, redactedCases, type Skipped, summariseSkips } from '#inputs';
import { Project, type ProjectOptions } from '../project/project.js';
import { type InputOptions, inputFiles } from './flows.js';

export interface ListedCase {
  name: string;
  method: string;
  url: string;
  origin?: string;
  endpoint: string;
  write: boolean;
  file: string;
  line: number;
  /** Why it cannot be sent as written. */
  problem?: string;
  /** Set where it is not in the sample that a log or a GoReplay file is thinned to. */
  leftOut?: true;
}

export interface ListResult {
  cases: ListedCase[];
  skipped: Skipped[];
  /** The skips in short, what was thinned, and which origins there are to choose from. */
  notices: string[];
}

/** The cases in some files, and what was skipped. With `origin`, only those of that origin. It sends nothing. */
export async function list(options: ProjectOptions & InputOptions = {}): Promise<ListResult> {
  const project = await Project.open(options);
  const files = await inputFiles(project, options);
  const choice = { origin: options.origin, a: project.sides.targetConfig('a')?.url };
  const notices: string[] = [];
  const cases = files.flatMap((file) => {
    const host = migratedHost(file, choice);
    const kept = new Set(file.cases.map(({ line }) => line));
    notices.push(...summariseSkips(file.skipped), ...(file.notices ?? []), ...originNotices(file, host));
    return redactedCases({ ...file, cases: file.asRead ?? file.cases })
      .filter(({ origin }) => !options.origin || isOf(host, origin))
      .map(({ name, request, origin, line, problem }): ListedCase => {
        const { name: endpoint, read } = project.endpoints.of(request);
        const { method, url } = request;
        const leftOut = kept.has(line) ? undefined : true;
        return { name, method, url, origin, endpoint, write: !read, file: file.source, line, problem, leftOut };
      });
  });
  return { cases, skipped: files.flatMap(({ skipped }) => skipped), notices };
}
