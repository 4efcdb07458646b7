import type { AnyNode, CallExpression } from 'acorn';
import { type Key, printPlace } from '#core';

/** A part of a text that a script builds. */
export type Piece =
  | { text: string }
  /** A text with `{{variables}}`. */
  | { template: string }
  /** A place in the response. */
  | { at: string }
  /** A value that is drawn as the file is read. */
  | { drawn: string; value: string };

/** What an expression is known to be without running it. */
export type Meaning =
  | { kind: 'text'; pieces: Piece[]; numeric?: boolean }
  /** Something of the editor's own, by its dotted name, such as `pm.response.headers`. */
  | { kind: 'name'; name: string }
  | { kind: 'body'; path: Key[] }
  | { kind: 'unknown' };

export type Scope = Map<string, Meaning>;

export const UNKNOWN: Meaning = { kind: 'unknown' };
const textOf = (...pieces: Piece[]): Meaning => ({ kind: 'text', pieces });
const BODY: Meaning = { kind: 'body', path: [] };

const BODIES = /^(?:response\.(?:body|parsedBody)|responseBody)$/;
const STORE = String.raw`(?:pm\.(?:environment|globals|collectionVariables|variables)|client\.global|request\.(?:variables|environment))`;
const GETTER = new RegExp(String.raw`^(?:${STORE}\.get|postman\.get(?:Environment|Global)Variable)$`);
export const SETTER = new RegExp(String.raw`^(?:${STORE}\.set|postman\.set(?:Environment|Global)Variable)$`);
const HEADER = /^(?:pm\.response\.headers\.get|postman\.getResponseHeader|response\.headers\.valueOf)$/;
const UUID = /(?:^|\.)(?:uuid\.v4|randomUUID)$/;

/** The text that a meaning gives where it is used as one. */
export function piecesOf(meaning: Meaning): Piece[] | undefined {
  if (meaning.kind === 'text') return meaning.pieces;
  if (meaning.kind === 'body') return [{ at: printPlace(['body', ...meaning.path], false) }];
  if (meaning.kind === 'unknown') return undefined;
  const [, header] = /^response\.headers\.([\w-]+)$/.exec(meaning.name) ?? [];
  if (header) return [{ at: `header:${header.toLowerCase()}` }];
  if (/^(?:pm\.response\.code|response\.status(?:Code)?)$/.test(meaning.name)) return [{ at: 'status' }];
  return meaning.name.startsWith('$') ? [{ template: `{{${meaning.name}}}` }] : undefined;
}

export function constantOf(meaning: Meaning | undefined): string | undefined {
  if (meaning?.kind !== 'text' || !meaning.pieces.every((piece) => 'text' in piece)) return undefined;
  return meaning.pieces.map(({ text }) => text).join('');
}

export function memberOf(object: Meaning, key: Key | undefined): Meaning {
  if (key === undefined) return UNKNOWN;
  if (object.kind === 'body') return key === 'length' ? UNKNOWN : { kind: 'body', path: [...object.path, key] };
  if (object.kind !== 'name') return UNKNOWN;
  const name = `${object.name}.${key}`;
  if (BODIES.test(name)) return BODY;
  const [, header] = /^response\.headers\.valuesOf:(.+)\.0$/.exec(name) ?? [];
  return header ? textOf({ at: `header:${header.toLowerCase()}` }) : { kind: 'name', name };
}

export function keyOf(property: AnyNode, computed: boolean, scope: Scope): Key | undefined {
  if (!computed && property.type === 'Identifier') return property.name;
  const key = constantOf(meaningOf(property, scope));
  return key !== undefined && /^\d+$/.test(key) && property.type === 'Literal' && typeof property.value === 'number'
    ? Number(key)
    : key;
}

function joined(parts: readonly Meaning[]): Meaning {
  const pieces = parts.map(piecesOf);
  return pieces.every((it) => it !== undefined) && pieces.flat().length <= 100 ? textOf(...pieces.flat()) : UNKNOWN;
}

const clock = (): Meaning => ({ kind: 'text', pieces: [{ drawn: '$now', value: `${Date.now()}` }], numeric: true });

function resultOf({ callee, arguments: written }: CallExpression, scope: Scope): Meaning {
  const [first, second] = written.map((argument) => meaningOf(argument, scope));
  const text = constantOf(first);
  const isMethod = callee.type === 'MemberExpression';
  const object = meaningOf(isMethod ? callee.object : callee, scope);
  const method = isMethod ? keyOf(callee.property, callee.computed, scope) : undefined;
  if (object.kind !== 'name' && !first && (method === 'toString' || method === 'valueOf')) return object;
  const called = isMethod ? memberOf(object, method) : object;
  const name = called.kind === 'name' ? called.name : '';
  if (/^pm\.response\.(?:json|text)$/.test(name)) return BODY;
  if (name === 'JSON.parse') return first?.kind === 'body' && first.path.length === 0 ? BODY : UNKNOWN;
  if (name === 'String' && first) return joined([first]);
  if (name === 'Date.now' || name === 'new Date.getTime') return clock();
  if (name === 'new Date.toISOString') return textOf({ template: '{{$isoTimestamp}}' });
  if (UUID.test(name)) return textOf({ template: '{{$uuid}}' });
  if (name.startsWith('$random.') && written.every(({ type }) => type === 'Literal'))
    return textOf({ template: `{{${name}(${[first, second].flatMap((it) => constantOf(it) ?? [])})}}` });
  if (name === 'jsonPath' && first?.kind === 'body' && first.path.length === 0) {
    const path = constantOf(second);
    return path?.startsWith('$') ? textOf({ at: path }) : UNKNOWN;
  }
  if (text === undefined) return UNKNOWN;
  if (name === 'require') return { kind: 'name', name: text };
  if (GETTER.test(name)) return textOf({ template: `{{${text}}}` });
  if (/^pm\.\w+\.replaceIn$/.test(name)) return textOf({ template: text });
  if (HEADER.test(name)) return textOf({ at: `header:${text.toLowerCase()}` });
  if (name === 'response.headers.valuesOf') return { kind: 'name', name: `${name}:${text}` };
  return name === 'pm.cookies.get' ? textOf({ at: `cookie:${text};value` }) : UNKNOWN;
}

/** `+` joins only where one side is surely a string: otherwise it may add. */
const isString = (meaning: Meaning): boolean =>
  meaning.kind === 'text' && !meaning.numeric && meaning.pieces.some((piece) => 'text' in piece);

export function meaningOf(node: AnyNode, scope: Scope): Meaning {
  switch (node.type) {
    case 'Literal':
      if (node.regex || node.value === null) return UNKNOWN;
      return { kind: 'text', pieces: [{ text: `${node.value}` }], numeric: typeof node.value !== 'string' };
    case 'Identifier':
      return scope.get(node.name) ?? (BODIES.test(node.name) ? BODY : { kind: 'name', name: node.name });
    case 'TemplateLiteral':
      return joined(
        node.quasis.flatMap(({ value }, index) => {
          const next = node.expressions[index];
          return [textOf({ text: value.cooked ?? '' }), ...(next ? [meaningOf(next, scope)] : [])];
        }),
      );
    case 'BinaryExpression': {
      const sides = [meaningOf(node.left, scope), meaningOf(node.right, scope)];
      return node.operator === '+' && sides.some(isString) ? joined(sides) : UNKNOWN;
    }
    case 'LogicalExpression': {
      // Guards against a response that lacks the value: `body && body.id`, and `body.user || {}`.
      const [left, right] = [meaningOf(node.left, scope), meaningOf(node.right, scope)];
      if (left.kind !== 'body') return UNKNOWN;
      if (node.operator === '&&') return right.kind === 'body' ? right : UNKNOWN;
      return /^(?:Object|Array)Expression$|^Literal$/.test(node.right.type) ? left : UNKNOWN;
    }
    case 'ChainExpression':
      return meaningOf(node.expression, scope);
    case 'MemberExpression':
      return memberOf(meaningOf(node.object, scope), keyOf(node.property, node.computed, scope));
    case 'NewExpression':
      return node.callee.type === 'Identifier' && node.arguments.length === 0
        ? { kind: 'name', name: `new ${node.callee.name}` }
        : UNKNOWN;
    case 'CallExpression':
      return resultOf(node, scope);
    default:
      return UNKNOWN;
  }
}
