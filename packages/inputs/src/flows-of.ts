import {
  type Case,
  distinct,
  type Flow,
  groupBy,
  lineOf,
  pathOf,
  plural,
  Redactor,
  sourceOf,
  splitSource,
  totalOf,
  UserError,
  withAnyPort,
} from '#core';
import { summariseSkips } from './captures/skips.js';
import { describeOrigins, hostsOf, isOf, migratedHost, movedHeaders, type OriginChoice } from './origins.js';
import type { InputFile, ReadCase } from './reader.js';

/** Cases with their secrets as placeholders, which is how they are shown and named. */
export function redactedCases({ cases, secrets }: Pick<InputFile, 'cases' | 'secrets'>): (Case & ReadCase)[] {
  const redactor = new Redactor(undefined, secrets);
  const requests = redactor.requests(cases.map(({ request }) => request));
  return cases.map((read, index) => {
    const request = requests[index] ?? read.request;
    const { name, ...rest } = redactor.labelled(read);
    return { ...rest, request, named: name !== undefined, name: name ?? lineOf(request) };
  });
}

/** Says what becomes of a file's requests to other origins than the migrated one. */
export function originNotices(file: InputFile, host: string | undefined): string[] {
  const hosts = hostsOf(file);
  const others = hosts.filter((other) => other.host !== host);
  if (others.length === 0) return [];
  if (host === undefined)
    return [
      `${file.source} has requests to several origins. To record it, choose one with --origin\n${describeOrigins(file)}`,
    ];
  if (others.length === hosts.length && !file.namesTarget)
    return [`${file.source} has no request to ${host}, only to\n${describeOrigins(file)}`];
  const count = totalOf(others, (other) => other.count);
  return [`Left out ${plural(count, 'request')} to other origins in ${file.source}`];
}

/**
 * A file's requests to the migrated system, as flows that are ready to play, and what the user should know of the rest.
 * The flows still hold their secrets.
 */
export function flowsOf(file: InputFile, choice: OriginChoice): { flows: Flow[]; notices: string[] } {
  const host = migratedHost(file, choice);
  const [busiest] = hostsOf(file);
  if (host === undefined && busiest)
    throw new UserError('its requests go to several origins', {
      place: file.source,
      detail: `${describeOrigins(file)}\nSay which one is being migrated, as in: --origin ${busiest.origin}`,
    });
  const base =
    choice.a && URL.canParse(withAnyPort(choice.a)) ? new URL(withAnyPort(choice.a)).pathname.replace(/\/$/, '') : '';
  const own = redactedCases(file).flatMap(({ origin, part, line: _, lacksBody: __, fixedUrl: ___, ...read }, index) => {
    if (!isOf(host, origin)) return [];
    const { request } = file.cases[index] as ReadCase;
    // The target adds its base path again.
    const url = origin && base && request.url.startsWith(`${base}/`) ? request.url.slice(base.length) : request.url;
    const item: Case = { ...read, request: { ...request, url, headers: movedHeaders(request.headers, origin) } };
    return [{ item, part }];
  });
  const generated = Object.keys(file.generated).length > 0 ? { generated: file.generated } : {};
  const flows = [...groupBy(own, ({ part }) => part)].map(([part, members]) => ({
    source: sourceOf(file.source, part),
    ...generated,
    secrets: file.secrets,
    cases: members.map(({ item }) => item),
  }));
  return { flows, notices: [...summariseSkips(file.skipped), ...(file.notices ?? []), ...originNotices(file, host)] };
}

/**
 * The cases that a golden was made from, to take its secrets from. It does not say which of a file's hosts it is of, so that is
 * the one that has its cases. Where two hosts have, neither is used: one's credentials must never be sent in place of another's.
 */
export function casesBehind(file: InputFile, golden: Flow): ReadCase[] {
  const { part } = splitSource(golden.source);
  const inPart = file.cases.filter((item) => item.part === part);
  // Probes are a part that no file has.
  const cases = inPart.length > 0 ? inPart : file.cases;
  const keyOf = ({ request: { method, url } }: Pick<Case, 'request'>): string => `${method} ${pathOf(url)}`;
  const wanted = distinct(golden.cases.map(keyOf));
  const fits = hostsOf(file).map(({ host }) => {
    const own = new Set(cases.filter(({ origin }) => isOf(host, origin)).map(keyOf));
    return { host, fit: wanted.filter((key) => own.has(key)).length };
  });
  const [best, next] = fits.sort((one, other) => other.fit - one.fit);
  const host = best?.fit === next?.fit ? undefined : best?.host;
  return cases
    .filter(({ origin }) => isOf(host, origin))
    .map((item) => ({
      ...item,
      request: { ...item.request, headers: movedHeaders(item.request.headers, item.origin) },
    }));
}
