import { type BuildConfig, type Config, messageOf, parsePlace, type Waiver } from '#core';
import { isDay } from '../ledger.js';
import type { Fault } from './fault.js';

function buildFault({ header, path, at, command }: BuildConfig): string | undefined {
  if (command !== undefined) return (header ?? path ?? at) ? 'takes a "command" alone' : undefined;
  if (header !== undefined) return at ? 'takes "header" or "at", not both' : undefined;
  if (path === undefined) return 'needs "header", "path" or "command"';
  try {
    parsePlace(at ?? '$');
    return undefined;
  } catch (error) {
    return `has an "at" that cannot be read: ${messageOf(error)}`;
  }
}

/** What the schema cannot say of builds and waivers. */
export function gateFault(config: Config): Fault | undefined {
  for (const side of ['a', 'b'] as const) {
    const { build } = (config[side] ?? {}) as { build?: BuildConfig };
    const fault = build && buildFault(build);
    if (fault) return { path: [side, 'build'], title: `${side}.build ${fault}` };
  }
  for (const list of ['waivers', 'outOfScope'] as const)
    for (const [index, entry] of (config.gate?.[list] ?? []).entries()) {
      const { until, endpoint, group }: Partial<Waiver> = entry;
      const [path, place] = [['gate', list, index], `gate.${list}[${index}]`];
      if (until !== undefined && !isDay(until))
        return { path: [...path, 'until'], title: `${place}.until must be a day such as 2030-06-30` };
      if (list === 'outOfScope' && (endpoint ?? group) === undefined)
        return { path, title: `${place} needs "endpoint" or "group"` };
    }
  return undefined;
}
