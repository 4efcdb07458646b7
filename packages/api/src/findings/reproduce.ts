import { resolve } from 'node:path';
import { type HttpRequest, lineOf, secretNameOf, secretVariable, shellWord, splitSource, sqlOf } from '#core';
import { type Run, recordsOf, type SampleRecord, shown } from '#store';
import { statsOf } from '../cases/input-cache.js';
import type { Project } from '../project/project.js';

/** As `shellWord`, with each secret's placeholder as an environment variable. */
function quoteTemplate(text: string): string {
  const pieces = text.split(/\{\{([^{}]+)\}\}/).map((piece, index) => {
    if (index % 2 === 0) return piece && shellWord(piece);
    const secret = secretNameOf(piece);
    return secret ? `"$${secretVariable(secret)}"` : shellWord('{{');
  });
  return pieces.join('') || "''";
}

function curl(origin: string, { method, url, headers, body, binary }: HttpRequest): string {
  const verb = method === 'HEAD' ? ['--head'] : method === 'GET' && body === undefined ? [] : ['-X', shellWord(method)];
  const lines = headers
    .filter(([name]) => name.toLowerCase() !== 'accept-encoding')
    .flatMap(([name, value]) => ['-H', quoteTemplate(`${name}: ${value}`)]);
  const data = body === undefined ? [] : binary ? ['--data-binary', '@BODY_FILE'] : ['--data-raw', quoteTemplate(body)];
  return ['curl -ig --path-as-is', ...verb, quoteTemplate(origin + url), ...lines, ...data].join(' ');
}

/** The address of a target that equiv did not start. */
export const addressIn = (identity: string | undefined): string | undefined =>
  identity?.includes(' ') ? undefined : identity;

/** Commands that bring a sample's difference about again. */
export function reproduce(project: Project, run: Run, { origin, request, case: name }: SampleRecord): string[] {
  const { mode, a, target: b } = run.head;
  if (mode === 'data') {
    const flags = (['a', 'b'] as const).flatMap((side) => {
      const address = side === 'a' ? a : b;
      return address && address !== project.sides.database(side)?.identity ? [`--${side}`, shellWord(address)] : [];
    });
    return [['equiv data', ...flags, shellWord(`--table=${name}`)].join(' ')];
  }
  if (!origin || mode === 'resolve')
    return sqlOf(request) !== undefined
      ? [`# Run on each side: ${lineOf(request)}`]
      : [curl(addressIn(a) ?? 'http://A', request), curl(addressIn(b) ?? 'http://B', request)];
  const flags = (['a', 'b'] as const).flatMap((side) => {
    const address = addressIn(side === 'a' ? a : b);
    const own = project.sides.isDatabase(side)
      ? project.sides.database(side)?.identity
      : project.sides.services[side]?.url.replace(/\/$/, '');
    return address && address !== own ? [`--${side}`, shellWord(address)] : [];
  });
  if (mode === 'explore') return [['equiv explore', ...flags, '--replay'].join(' ')];
  const ofGolden = recordsOf(run, 'flow').some(([, flow]) => flow.source === origin.source && flow.golden);
  if (!ofGolden && !statsOf(project, splitSource(origin.source).input))
    return [`# No file holds this case. Run what gave it again: ${JSON.stringify(origin.source)}`];
  const input = ofGolden
    ? []
    : [shellWord(shown(resolve(project.root, splitSource(origin.source).input)).replace(/^-/, './-'))];
  return [
    ['equiv', mode === 'contract' ? 'test --contract' : mode, ...flags, ...input, shellWord(`--case=${name}`)].join(
      ' ',
    ),
  ];
}
