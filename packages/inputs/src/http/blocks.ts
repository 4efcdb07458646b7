import type { Script } from '../scripts/scripts.js';

export interface Line {
  text: string;
  number: number;
}

export type WrittenScript = Script | { path: string; line: number };

/** One request of an `.http` file, as written. */
export interface Block {
  name?: string;
  /** Whose credentials it is sent with. */
  identity?: string;
  method: string;
  target: Line;
  headers: { name: string; value: string; number: number }[];
  body: Line[];
  /** The variables defined between the previous request and this one. */
  variables: [name: string, value: string][];
  /** The scripts around it. */
  before: WrittenScript[];
  after: WrittenScript[];
  /** Its text, if it is written as a cURL command. */
  command?: string;
  /** A line that makes no sense where it stands. */
  stray?: Line;
}

export interface Blocks {
  blocks: Block[];
  /** Variables after the last request. */
  variables: [name: string, value: string][];
  others: (Line & { reason: string })[];
}

const METHODS =
  'GRAPHQL|GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|TRACE|QUERY|SEARCH|PURGE|LINK|UNLINK|PROPFIND|PROPPATCH|MKCOL|COPY|MOVE|LOCK|UNLOCK|REPORT';
const URL_START = String.raw`https?://|/|\{\{`;
const REQUEST_LINE = new RegExp(
  String.raw`^(?:(${METHODS})\s+(?=${URL_START}|\*|\S*[.:/]\S|localhost)|(?=https?://|\{\{|/[\w{]))(.+)$`,
  'i',
);
/** Meant as a request, though equiv cannot send it. */
const ODD_REQUEST = new RegExp(String.raw`^([A-Z]{3,}(?=\s+(?:${URL_START}|wss?://))|GRPC|[Cc]url(?:\.exe)?)\s+(.+)$`);
const VERSION = /(?<!\s)(?:\s+HTTP\/[\d.]+)+(?: \(Prior Knowledge\))?$/i;
const TRAILING_COMMENT = /\s(?:#|\/\/)\s.*/;
const COMMENT = /^(?:#|\/\/)/;
const NAME = /^(?:#+|\/\/)\s*@name(?:\s*=\s*|\s+)(.+)$/i;
const VARIABLE = /^@([^\s=:]+)\s*:?=\s*(.*)$/;
const IDENTITY = /^(?:#+|\/\/)\s*@identity(?:\s*=\s*|\s+)(\S+)$/i;
const DISABLED = /^(?:#+|\/\/)\s*@disabled$/i;
const HEADER = /^((?:[\w!#$%&'*+.^`|~-]|\{\{[^{}]+\}\})+)\s*:\s*(.*)$/;
const USUAL_HEADER = /^(?:content-[a-z]+|accept(?:-[a-z]+)?|authorization|cookie|x-[\w-]+):/i;
const OTHER_REQUEST = new RegExp(
  String.raw`^(?:(?:${METHODS})\s+(?:https?://|/|\{\{|localhost|[\w-]+[.:][\w.:-]+/)|curl(?:\.exe)?\s+(?:-|["']?https?://))`,
  'i',
);
const BODILESS = /^(?:GET|HEAD|OPTIONS|DELETE)$/;
/** The media types of bodies in which any line may be meant. */
const FREE_TEXT = /^(?:multipart|text|message)\/|yaml/i;
/** httpyac's script, whose braces stand on lines of their own. */
const BRACED_SCRIPT = /^\{\{(?:[@+][\w +]*)?\s*$/;
/** A script, a file of one, an assertion, a saved response, or where to save one. */
const AFTER_BODY = new RegExp(
  String.raw`^(?:>\s*\{%|>>!? |> \S+\.(?:[cm]?js|ts|lua)\s*$|<> |\?\? |HTTP/[\d.]+ \d{3})|${BRACED_SCRIPT.source}`,
);

export const isKnownMethod = (method: string): boolean => METHODS.split('|').includes(method);

/** The index after the line, from `at` on, that matches `end`. */
function past(lines: readonly Line[], at: number, end: RegExp): number {
  let index = at;
  while (index < lines.length && !end.test(lines[index]?.text ?? '')) index++;
  return index + 1;
}

/** The script that starts on a line, if one does, and the index after it. `sign` is `<` before a request, and `>` after. */
function scriptAt(
  lines: readonly Line[],
  at: number,
  sign: string,
): { script: WrittenScript; end: number } | undefined {
  const { text: written, number: line } = lines[at] as Line;
  const text = written.trim();
  const path = text.startsWith(sign) ? /^.\s+(\S+\.(?:[cm]?js|ts|lua))$/.exec(text)?.[1] : undefined;
  if (path) return { script: { path, line }, end: at + 1 };
  const braced = BRACED_SCRIPT.test(text);
  if (!braced && !(text.startsWith(sign) && /^.\s*\{%/.test(text))) return undefined;
  const end = past(lines, at, braced ? /^\}\}/ : /%\}/);
  const whole = lines
    .slice(at, end)
    .map((it) => it.text)
    .join('\n');
  return { script: { source: whole.replace(braced ? /^.*|\}\}\s*$/g : /^[^%]*%|%\}.*$/g, ''), line }, end };
}

/** The scripts and the variables below a request's body. */
function readBelow(lines: readonly Line[], from: number): Pick<Block, 'after' | 'variables'> {
  const below: Pick<Block, 'after' | 'variables'> = { after: [], variables: [] };
  for (let at = from; at < lines.length; ) {
    const found = scriptAt(lines, at, '>');
    const variable = VARIABLE.exec(lines[at]?.text.trim() ?? '');
    if (found) below.after.push(found.script);
    else if (variable) below.variables.push([variable[1] as string, variable[2] as string]);
    at = found?.end ?? at + 1;
  }
  return below;
}

type Request = Omit<Block, 'variables' | 'before' | 'after'>;

/** A line that was not meant as a body. Sent as one, a header would be lost, and a second request would never be compared. */
function strayIn({ method, body }: Request, type: string | undefined): Line | undefined {
  const [first] = body;
  if (!first || FREE_TEXT.test(type ?? '')) return undefined;
  const opening = first.text.trim();
  const isUnmeant = type === undefined && BODILESS.test(method) && !/^[[{<]|^[^\s=:]+=/.test(opening);
  return isUnmeant || USUAL_HEADER.test(opening) ? first : body.find(({ text }) => OTHER_REQUEST.test(text.trim()));
}

function readRequest(lines: readonly Line[], [, method = 'GET', target = '']: RegExpExecArray): Request {
  const block: Request = {
    method: method.toUpperCase(),
    target: { text: target.replace(TRAILING_COMMENT, '').trimEnd(), number: lines[0]?.number ?? 0 },
    headers: [],
    body: [],
  };
  if (/^curl/i.test(method)) {
    const end = lines.findIndex(({ text }) => AFTER_BODY.test(text) || VARIABLE.test(text));
    return {
      ...block,
      command: lines
        .slice(0, end < 0 ? undefined : end)
        .map(({ text }) => text)
        .join('\n'),
    };
  }
  let at = 1;
  for (; /^\s*[?&]|^\s+(?:\/(?!\/)|#\S)/.test(lines[at]?.text ?? ''); at++)
    block.target.text = block.target.text.replace(VERSION, '') + lines[at]?.text.trim();
  block.target.text = block.target.text.replace(VERSION, '');
  for (; at < lines.length; at++) {
    const line = lines[at] as Line;
    const text = line.text.trim();
    const header = HEADER.exec(text);
    if (COMMENT.test(text)) continue;
    if (text === '' || AFTER_BODY.test(text)) break;
    if (header && !REQUEST_LINE.test(text))
      block.headers.push({ name: header[1] as string, value: header[2] as string, number: line.number });
    else block.stray ??= line;
  }
  const rest = lines.slice(at);
  const end = rest.findIndex(({ text }) => AFTER_BODY.test(text));
  const body = end < 0 ? rest : rest.slice(0, end);
  const first = body.findIndex(({ text }) => text.trim() !== '');
  const type = block.headers.find(({ name }) => name.toLowerCase() === 'content-type')?.value;
  const comment = FREE_TEXT.test(type ?? '') ? /^(?:#|\/\/)(?: |$)/ : COMMENT;
  const last = body.findLastIndex(({ text }) => text.trim() !== '' && !comment.test(text) && !VARIABLE.test(text));
  block.body = body
    .slice(first, last + 1)
    .map((line, index) => (index === last - first ? { ...line, text: line.text.trimEnd() } : line));
  block.stray ??= strayIn(block, type);
  return block;
}

/** Splits an `.http` file at its `###` lines, and reads the request in each part. */
export function readBlocks(text: string): Blocks {
  const sections: { title: string; lines: Line[] }[] = [{ title: '', lines: [] }];
  for (const [index, line] of text.split(/\r{0,2}\n|\r/).entries()) {
    const title = /^\s*#{3,}(.*)$/.exec(line)?.[1];
    if (title === undefined) sections.at(-1)?.lines.push({ text: line, number: index + 1 });
    else sections.push({ title: title.replace(/\s#+\s*$/, '').trim(), lines: [] });
  }
  const result: Blocks = { blocks: [], variables: [], others: [] };
  const before: WrittenScript[] = [];
  for (const { title, lines } of sections) {
    let handle = /^@name\s+(.+)$/i.exec(title)?.[1];
    for (let at = 0; at < lines.length; ) {
      const line = lines[at] as Line;
      const text = line.text.trim();
      const [variable, request] = [VARIABLE.exec(text), REQUEST_LINE.exec(text) ?? ODD_REQUEST.exec(text)];
      const script = scriptAt(lines, at, '<');
      if (text.startsWith('/*')) at = past(lines, at, /\*\//);
      else if (script) {
        before.push(script.script);
        at = script.end;
      } else if (request && !COMMENT.test(text)) {
        const block = readRequest(lines.slice(at), request);
        const last = block.body.at(-1)?.number ?? line.number;
        const { after, variables } = readBelow(lines, at + last - line.number + 1);
        if (lines.slice(0, at).some((it) => DISABLED.test(it.text.trim())))
          result.others.push({ ...line, reason: 'this request is disabled' });
        else {
          const name = handle ?? (title || undefined);
          const identity = lines
            .slice(0, at)
            .flatMap((it) => IDENTITY.exec(it.text.trim())?.[1] ?? [])
            .at(-1);
          result.blocks.push({
            ...block,
            name,
            identity,
            before: before.splice(0),
            after,
            variables: result.variables.splice(0),
          });
        }
        result.variables.push(...variables);
        break;
      } else {
        handle = NAME.exec(text)?.[1] ?? handle;
        if (variable) result.variables.push([variable[1] as string, variable[2] as string]);
        else if (text !== '' && !COMMENT.test(text))
          result.others.push({
            ...line,
            reason: /^(?:run|import) /.test(text)
              ? 'equiv does not follow run and import: name that file as an input'
              : 'this line is not a request, a variable or a comment',
          });
        at++;
      }
    }
  }
  return result;
}
