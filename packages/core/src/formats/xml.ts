import type {
  XmlDocument,
  XmlDocumentType,
  XmlElement,
  XmlNode,
  XmlProcessingInstruction,
  XmlText,
} from '@rgrove/parse-xml';
import { lazy } from '../support/lazy.js';
import type { Value } from '../values/value.js';
import { type Child, checkDepth, element, TEXT } from './element.js';

const library = lazy<typeof import('@rgrove/parse-xml')>('@rgrove/parse-xml');
const SCHEMA_TYPE = '{http://www.w3.org/2001/XMLSchema-instance}type';
const QUALIFIED_NAME = /^[A-Za-z_][\w.-]*:[A-Za-z_][\w.-]*$/;

/** The prefixes that one element declares, and those declared around it. */
interface Namespaces {
  own: ReadonlyMap<string, string>;
  outer: Namespaces | undefined;
}

interface Scope {
  namespaces: Namespaces | undefined;
  /** The namespace of the parent element. */
  inherited: string;
  preserve: boolean;
  depth: number;
}

function lookUp(prefix: string, namespaces: Scope['namespaces']): string | undefined {
  return namespaces && (namespaces.own.get(prefix) ?? lookUp(prefix, namespaces.outer));
}

function resolve(name: string, namespaces: Scope['namespaces']): [namespace: string, local: string] {
  const colon = name.indexOf(':');
  const namespace = lookUp(name.slice(0, Math.max(colon, 0)), namespaces);
  return namespace === undefined ? ['', name] : [namespace, name.slice(colon + 1)];
}

function expand(name: string, namespaces: Scope['namespaces']): string {
  const [namespace, local] = resolve(name, namespaces);
  return namespace ? `{${namespace}}${local}` : local;
}

/** A value that is a name with a declared prefix, such as a SOAP fault code, means what the prefix stands for. */
function meaningOf(value: string, namespaces: Scope['namespaces']): string {
  return namespaces && QUALIFIED_NAME.test(value) ? expand(value, namespaces) : value;
}

function readElement(node: XmlElement, outer: Scope): Child {
  checkDepth(outer.depth);
  const written = Object.entries(node.attributes);
  const isDeclaration = ([name]: [string, string]): boolean => /^xmlns(:|$)/.test(name);
  const declared = written.filter(isDeclaration).map(([name, uri]) => [name.slice('xmlns:'.length), uri] as const);
  const namespaces = declared.length > 0 ? { own: new Map(declared), outer: outer.namespaces } : outer.namespaces;
  const [namespace, local] = resolve(node.name, namespaces);
  const attributes = written
    .filter((attribute) => !isDeclaration(attribute))
    .map(([name, value]): [string, string] => {
      const full = name.includes(':') ? expand(name, namespaces) : name;
      return [full, full === SCHEMA_TYPE ? expand(value, namespaces) : meaningOf(value, namespaces)];
    });
  if (namespace !== outer.inherited) attributes.push(['xmlns', namespace]);
  const space = node.attributes['xml:space'];
  const preserve = space ? space === 'preserve' : outer.preserve;
  const scope = { namespaces, inherited: namespace, preserve, depth: outer.depth + 1 };
  return [local, element(attributes, readChildren(node.children, scope))];
}

/** Whether the only text is white space that lays elements out. A space between two on one line parts words. */
function isIndented(children: readonly Child[]): boolean {
  const texts = children.flatMap(([name, text]) => (name === TEXT ? [text as string] : []));
  if (texts.length === children.length || texts.some((text) => /[^ \t\r\n]/.test(text))) return false;
  return children[0]?.[0] === TEXT || texts.every((text) => text.includes('\n'));
}

function readChildren(nodes: readonly XmlNode[], scope: Scope): Child[] {
  const children = nodes.flatMap((node): Child[] => {
    if (node.type === 'element') return [readElement(node as XmlElement, scope)];
    if (node.type === 'text') return [[TEXT, meaningOf((node as XmlText).text, scope.namespaces)]];
    if (node.type !== 'pi') return [];
    const { name, content } = node as XmlProcessingInstruction;
    return [[`?${name}`, content]];
  });
  return !scope.preserve && isIndented(children) ? children.filter(([name]) => name !== TEXT) : children;
}

function parseDocument(text: string): XmlDocument {
  try {
    return library().parseXml(text, { preserveDocumentType: true });
  } catch (error) {
    // The parser calls itself for each level.
    if (error instanceof RangeError) checkDepth(Infinity);
    throw error;
  }
}

/** Prefixes, quotes, CDATA, comments and the white space that indents elements make no difference. */
export function parseXml(text: string): Value {
  if (/<!(?:ATTLIST|ENTITY)/.test(text)) throw new SyntaxError('an internal DTD can change what the elements mean');
  const scope = { namespaces: undefined, inherited: '', preserve: false, depth: 0 };
  const { children } = parseDocument(text);
  const doctypes = children.filter(({ type }) => type === 'doctype') as XmlDocumentType[];
  const named = doctypes.map(
    ({ publicId, systemId }) => ['doctype', `${publicId ?? ''} ${systemId ?? ''}`.trim()] as const,
  );
  return element(
    named.filter(([, ids]) => ids),
    readChildren(children, scope),
  );
}
