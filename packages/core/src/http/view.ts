import { readBody } from '../formats/body.js';
import type { Body } from '../formats/format.js';
import { headerMeaning } from '../formats/header-values.js';
import { bodyTypeOf } from '../formats/plugged.js';
import { type Fields, noFields } from '../values/value.js';
import type { Header } from '../vocabulary/flow.js';
import { type Answer, headerOf } from '../vocabulary/observation.js';
import { isPlaybackPart, UNREAD_ROWS } from '../vocabulary/part-names.js';
import { readCookies } from './cookies.js';
import { REPRESENTATION_HEADERS } from './headers.js';

function headOf({ status, headers, ending }: Answer, requestUrl: string): Fields {
  const head = noFields();
  const cookies: string[] = [];
  let repeated: Set<string> | undefined;
  head.status = ending?.text ?? status;
  if (ending) return head;
  for (const [name, value] of headers) {
    if (name === 'set-cookie') cookies.push(value);
    else if (!REPRESENTATION_HEADERS.has(name)) {
      const part = `header:${name}`;
      if (part in head) repeated = (repeated ?? new Set<string>()).add(name);
      else head[part] = headerMeaning(name, value, requestUrl);
    }
  }
  for (const name of repeated ?? [])
    head[`header:${name}`] = headerMeaning(name, headerOf(headers, name) as string, requestUrl);
  if (cookies.length > 0) for (const [name, cookie] of readCookies(cookies)) head[`cookie:${name}`] = cookie;
  return head;
}

/** An answer by its meaning: the parts that places start from. Each is read only when asked for. */
export class View {
  private read: Fields | undefined;
  private parsed: Body | undefined;
  private further: Map<string, View> | undefined;

  constructor(
    readonly answer: Answer,
    private readonly requestUrl: string,
  ) {}

  /** `status`, `header:NAME` and `cookie:NAME`. */
  get head(): Fields {
    this.read ??= headOf(this.answer, this.requestUrl);
    return this.read;
  }

  get body(): Body {
    this.parsed ??= readBody(this.answer.body, bodyTypeOf(this.answer.headers));
    return this.parsed;
  }

  private bodyAlone(body: Buffer, type?: string): View {
    const headers: Header[] = type ? [['content-type', type]] : [];
    return new View({ ...this.answer, headers, body, parts: undefined }, this.requestUrl);
  }

  /** Its body, to be read in no format. */
  asText(): View {
    return this.bodyAlone(this.answer.body);
  }

  /** What a call gave besides its body, each as the body of an answer. */
  get others(): ReadonlyMap<string, View> {
    this.further ??= new Map(
      this.answer.parts
        ?.filter(({ name }) => !isPlaybackPart(name) && name !== UNREAD_ROWS)
        .map(({ name, type, body }) => [name, this.bodyAlone(body, type)]),
    );
    return this.further;
  }

  /** All of it as one value. */
  get parts(): Fields {
    const parts = Object.assign(noFields(), { body: this.body.value }, this.head);
    if (this.answer.parts) for (const [name, view] of this.others) parts[name] = view.body.value;
    return parts;
  }
}
