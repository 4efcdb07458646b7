import type { Endpoints } from '#core';
import { hostsOf } from './origins.js';
import type { InputFile, ReadCase } from './reader.js';

/** The files without the logged writes whose endpoint another input has a whole request for. */
export function withoutCoveredLoggedWrites(files: InputFile[], endpoints: Endpoints): InputFile[] {
  const logs = files.filter(({ cases }) => cases.some(({ lacksBody }) => lacksBody));
  if (logs.length === 0) return files;
  const endpointOf = ({ request }: ReadCase): string => endpoints.of(request).name;
  // In a file of several hosts, a request with the same path may be another system's.
  const others = files.filter((file) => !logs.includes(file) && hostsOf(file).length <= 1);
  const covered = new Set(others.flatMap(({ cases }) => cases.filter(({ problem }) => !problem).map(endpointOf)));
  return files.map((file) => ({
    ...file,
    cases: file.cases.filter((item) => !item.lacksBody || !covered.has(endpointOf(item))),
  }));
}
