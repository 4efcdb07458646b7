import { entryOf } from '../support/collections.js';
import { escapeRegExp } from '../support/text.js';

const PARAMETER = /\{[^{}]+\}/g;
/** Matching calls itself for each segment, and makes a pattern of one that has a parameter. */
const LONGEST_PATH = 2000;

interface Branch {
  literals: Map<string, Branch>;
  /** By the segment with its parameters unnamed, such as `{}.json`. Those with more text come first. */
  templates: { shape: string; pattern: RegExp; branch: Branch }[];
  /** The paths that end here, by method. */
  paths: Map<string, string>;
}

const newBranch = (): Branch => ({ literals: new Map(), templates: [], paths: new Map() });

function templateOf({ templates }: Branch, shape: string): Branch {
  const known = templates.find((template) => template.shape === shape);
  if (known) return known.branch;
  // Each parameter stops at the text that follows it, so that no segment is slow to match.
  const [first = '', ...rest] = shape.split('{}').map(escapeRegExp);
  const pieces = rest.map((text, index) => (index === rest.length - 1 ? `.+${text}` : `.(?:(?!${text}).)*${text}`));
  const branch = newBranch();
  templates.push({ shape, pattern: new RegExp(`^${first}${pieces.join('')}$`, 's'), branch });
  templates.sort((one, other) => other.shape.length - one.shape.length || (one.shape < other.shape ? -1 : 1));
  return branch;
}

function* matches(branch: Branch, segments: readonly string[], depth: number): Generator<Branch> {
  const segment = segments[depth];
  if (segment === undefined) return yield branch;
  const literal = branch.literals.get(segment);
  if (literal) yield* matches(literal, segments, depth + 1);
  for (const template of branch.templates)
    if (template.pattern.test(segment)) yield* matches(template.branch, segments, depth + 1);
}

/** The paths of an OpenAPI file. Finding one takes no longer where there are thousands. */
export class PathTree {
  private readonly root = newBranch();

  /** Takes names such as `GET /orders/{id}`. */
  constructor(endpoints: Iterable<string>) {
    for (const endpoint of endpoints) {
      const [method = '', path = ''] = endpoint.split(' ');
      if (path.length > LONGEST_PATH) continue;
      let branch = this.root;
      for (const segment of path.split('/')) {
        const shape = segment.replace(PARAMETER, '{}');
        branch = shape === segment ? entryOf(branch.literals, segment, newBranch) : templateOf(branch, shape);
      }
      if (!branch.paths.has(method)) branch.paths.set(method, path);
    }
  }

  /** The path that a request fits: one that has its method if any does, and a literal segment before a parameter. */
  find(method: string, path: string): string | undefined {
    if (this.root.literals.size + this.root.templates.length === 0) return undefined;
    let other: string | undefined;
    for (const { paths } of matches(this.root, path.split('/'), 0)) {
      if (paths.has(method)) return paths.get(method);
      other ??= paths.values().next().value;
    }
    return other;
  }
}
