import type { DefaultTreeAdapterTypes as Tree } from 'parse5';
import { lazy } from '../support/lazy.js';
import type { Value } from '../values/value.js';
import { LIMITS, PastLimit } from '../vocabulary/limits.js';
import { type Child, checkDepth, element, TEXT } from './element.js';
import { tryJsonTree } from './json.js';

const parse5 = lazy<typeof import('parse5')>('parse5');
const names = (list: string): Set<string> => new Set(list.split(' '));

/** White space beside these is not shown. */
const BREAKS_LINE = names(
  'address article aside blockquote body br caption center col colgroup dd details dialog div dl dt fieldset ' +
    'figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu nav ol optgroup ' +
    'option p pre search section summary table tbody td tfoot th thead title tr ul',
);
/** White space collapses across these as if they were not there. */
const UNSEEN = names('base link meta noscript script style template');
/** These sit in a line as one box, with lines of their own inside. */
const BOXES = names('audio button canvas embed iframe img input math meter object progress select svg textarea video');
const PREFORMATTED = names('pre textarea listing plaintext xmp');
const BOOLEAN = names(
  'async autofocus autoplay checked controls default defer disabled formnovalidate hidden inert loop multiple muted ' +
    'nomodule novalidate open readonly required reversed selected',
);
/** More than the elements that a parser adds to any page. */
const IMPLIED = 1000;
const SPACE = /[ \t\n\f\r]+/g;

/** Collapses white space as a browser does along a line, editing text nodes in place. */
class Line {
  private last: Tree.TextNode | undefined;
  private atSpace = true;

  text(node: Tree.TextNode): void {
    node.value = node.value.replace(SPACE, ' ');
    if (this.atSpace) node.value = node.value.replace(/^ /, '');
    if (node.value === '') return;
    this.atSpace = node.value.endsWith(' ');
    this.last = node;
  }

  box(): void {
    this.last = undefined;
    this.atSpace = false;
  }

  end(): void {
    if (this.last) this.last.value = this.last.value.replace(/ $/, '');
    this.last = undefined;
    this.atSpace = true;
  }
}

const isText = (node: Tree.ChildNode): node is Tree.TextNode => node.nodeName === '#text';
const nodesIn = (node: Tree.ParentNode): Tree.ChildNode[] => ('content' in node ? node.content : node).childNodes;
const attribute = (node: Tree.Element, name: string): string => node.attrs.find((it) => it.name === name)?.value ?? '';

/** A browser takes these for comments. They are data where XML is sent as HTML, and code that a server has failed to run. */
const isHiddenText = (node: Tree.ChildNode): node is Tree.CommentNode =>
  node.nodeName === '#comment' && /^(?:\[CDATA\[|\?php|\?=)/.test((node as Tree.CommentNode).data);

function keepsSpace(node: Tree.Element): boolean {
  if (PREFORMATTED.has(node.tagName) || node.tagName === 'script' || node.tagName === 'style') return true;
  return /white-space\s*:\s*(?:pre|break-spaces)/i.test(attribute(node, 'style'));
}

function collapse(parent: Tree.ParentNode, line: Line, depth: number): void {
  checkDepth(depth);
  for (const node of nodesIn(parent)) {
    if (isText(node)) line.text(node);
    if (!('tagName' in node)) continue;
    const [breaks, unseen] = [BREAKS_LINE.has(node.tagName), UNSEEN.has(node.tagName)];
    const apart = breaks || unseen || BOXES.has(node.tagName) || keepsSpace(node);
    if (breaks) line.end();
    const inner = apart ? new Line() : line;
    if (!keepsSpace(node)) collapse(node, inner, depth + 1);
    if (apart) inner.end();
    if (apart && !breaks && !unseen) line.box();
  }
}

function attributeValue(name: string, value: string): string {
  if (name === 'class' || name === 'rel') return [...new Set(value.split(SPACE))].filter(Boolean).sort().join(' ');
  if (name === 'charset') return value.toLowerCase();
  return BOOLEAN.has(name) && value.toLowerCase() === name ? '' : value;
}

function readElement(node: Tree.Element, depth: number): Child {
  let children = readChildren(node, depth + 1);
  if (node.tagName === 'script' || node.tagName === 'style') {
    const data = /json/i.test(attribute(node, 'type'));
    const code = children.map(([, text]) => `${text}`.trim()).filter(Boolean);
    children = code.map((text) => [TEXT, (data ? tryJsonTree(text) : undefined) ?? text]);
  }
  const attributes = node.attrs.map(
    ({ prefix, name, value }) => [prefix ? `${prefix}:${name}` : name, attributeValue(name, value)] as const,
  );
  return [node.tagName, element(attributes, children)];
}

function readChildren(parent: Tree.ParentNode, depth: number): Child[] {
  checkDepth(depth);
  const children: Child[] = [];
  for (const node of nodesIn(parent)) {
    if (node.nodeName === TEXT) throw new SyntaxError(`an element is named ${TEXT}`);
    if ('tagName' in node) children.push(readElement(node, depth));
    const text = isText(node) ? node.value : isHiddenText(node) ? `<${node.data}>` : '';
    if (text === '') continue;
    const previous = children.at(-1);
    if (previous?.[0] === TEXT) previous[1] += text;
    else children.push([TEXT, text]);
  }
  return children;
}

/** The tree that a browser builds, without comments, and with only the white space that it would show. */
export function parseHtml(text: string): Value {
  // PHP and Express call any text HTML. The parser would drop all that follows the `<` in "x<y".
  if (/<\/?[a-z]/i.test(text.slice(text.lastIndexOf('>') + 1))) throw new SyntaxError('a tag has no end');
  const hasTags = /<[a-z!/?]/i.test(text);
  // Parsed as a document, a fragment of table rows would lose its tags.
  const whole = /<(?:!doctype|html|head|body|frameset)[\s>]/i.test(text);
  // The parser's time grows with the square of the depth, so that is checked as it goes.
  let [depth, elements] = [0, 0];
  const treeAdapter = {
    ...parse5().defaultTreeAdapter,
    onItemPush() {
      checkDepth(++depth);
      // Each paragraph reopens all the formatting that was left open before it.
      if (++elements > Math.min(text.length + IMPLIED, LIMITS.tags)) throw new PastLimit('makes too many elements');
    },
    onItemPop: () => depth--,
  };
  const options = { scriptingEnabled: false, treeAdapter };
  const root = whole ? parse5().parse(text, options) : parse5().parseFragment(hasTags ? text : text.trim(), options);
  const line = new Line();
  if (hasTags) collapse(root, line, 0);
  line.end();
  // To a browser, a doctype only picks the mode in which it lays the page out.
  const mode = 'mode' in root ? root.mode : 'quirks';
  return element(
    mode === 'quirks' ? [] : [['doctype', mode === 'no-quirks' ? 'html' : 'transitional']],
    readChildren(root, 0),
  );
}
