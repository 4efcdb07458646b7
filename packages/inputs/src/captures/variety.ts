import { credentialOf, digest, type HttpRequest, headerOf, pathOf } from '#core';

/** How many requests an endpoint keeps for being the first with a status, a query shape, a form of value, or a value. */
export interface Quota {
  statuses: number;
  shapes: number;
  forms: number;
  values: number;
}

const FORMS: readonly [RegExp, string][] = [
  [/^$/, 'empty'],
  [/^-\d/, 'negative'],
  [/^0\d*$/, 'zero'],
  [/^\d+\.\d+$/, 'decimal'],
  [/%[89a-f]/i, 'not ASCII'],
  [/[%+]/, 'escaped'],
  [/,/, 'list'],
  [/^[^A-Za-z]*[A-Z][^a-z]*$/, 'upper case'],
];
/** A parameter with no more values than this is taken for a choice, of which each one is worth a case. */
const FEW_VALUES = 6;
const ALL_EXAMINED = 5000;
const MOST_FEATURES = 200;

function formOf(value: string): string {
  if (/^[1-9]\d*$/.test(value)) return `${value.length} digits`;
  return FORMS.find(([pattern]) => pattern.test(value))?.[1] ?? (value.length > 64 ? 'long' : 'text');
}

/**
 * Chooses one endpoint's sample from its requests as they stream by. The first to show something new is kept, so that a
 * log which has grown gives the cases that it gave before, and perhaps more.
 */
export class Variety {
  private readonly left: Quota;
  private readonly statuses = new Set<number | undefined>();
  private readonly features = new Set<string>();
  private readonly choices = new Map<string, Set<string>>();
  private readonly kept = new Set<string>();
  private offered = 0;
  private nextValue = 1;

  constructor(quota: Quota) {
    this.left = { ...quota };
  }

  /** With `sparing`, only a new status counts. */
  takes(request: HttpRequest, status: number | undefined, sparing: boolean): boolean {
    this.offered++;
    const newStatus = !this.statuses.has(status) && this.left.statuses > 0;
    if (sparing && !newStatus) return false;
    const { url, headers, body = '' } = request;
    const path = pathOf(url);
    const query = url.slice(path.length + 1);
    const names = query.replace(/=[^&]*/g, '');
    const shape = `?${names.includes('&') ? names.split('&').sort() : names}`;
    // Forms are most of the work on a line, and a busy endpoint has soon shown its usual ones.
    const examined = this.left.forms > 0 && (this.offered < ALL_EXAMINED || this.offered % 16 === 0);
    const forms = examined ? this.formsIn(path, query) : [];
    const isNew = (feature: string): boolean => !this.features.has(feature);
    let reason: keyof Quota;
    if (newStatus) reason = 'statuses';
    else if (this.left.shapes > 0 && isNew(shape)) reason = 'shapes';
    else if (forms.some(isNew)) reason = 'forms';
    else if (this.left.values > 0 && this.offered >= this.nextValue) reason = 'values';
    else return false;
    const key =
      headers.length === 0 ? url : digest(`${url} ${headerOf(headers, 'accept')} ${credentialOf(request)} ${body}`);
    if (newStatus) this.statuses.add(status);
    if (this.kept.has(key)) return false;
    this.kept.add(key);
    this.left[reason]--;
    // After the first few, plain values are taken ever further apart, so that they come from all of a long log.
    if (reason === 'values' && this.kept.size >= 12) this.nextValue = this.offered * 4;
    for (const feature of [shape, ...forms.slice(0, MOST_FEATURES)]) this.features.add(feature);
    return true;
  }

  private formsIn(path: string, query: string): string[] {
    const forms = path.split('/').map((segment, at) => `${at} ${formOf(segment)}`);
    for (const pair of query.split('&')) {
      const [name = '', value = ''] = pair.split('=');
      forms.push(`${name}: ${formOf(value)}`);
      if (!/^[a-z_-]{1,30}$/i.test(value)) continue;
      if (!this.choices.has(name) && this.choices.size < MOST_FEATURES) this.choices.set(name, new Set());
      const values = this.choices.get(name);
      if (values && values.size < FEW_VALUES) values.add(value);
      if (values?.has(value)) forms.push(`${name}=${value}`);
    }
    return forms.slice(0, MOST_FEATURES);
  }
}
