import { refuse } from '../written/unsendable.js';

const MOST_URLS = 1000;
/** A variable, an escaped bracket, a list or a range. Other brackets, as in `filter[name]`, are meant as they stand. */
const PATTERN =
  /(\{\{[^{}]+\}\})|\\([[\]{}])|\{([^{}":]*,[^{}":]*)\}|\[(\d+-\d+|[a-z]-[a-z]|[A-Z]-[A-Z])(?::([1-9]\d*))?\]/g;

const tooMany = (): never =>
  refuse(`its URL stands for more than ${MOST_URLS} requests`, 'Narrow its ranges, or add --globoff');

function rangeOf(range: string, step: number): string[] {
  const [from = '', to = ''] = range.split('-');
  const numeric = /\d/.test(from);
  const [first, last] = numeric ? [Number(from), Number(to)] : [from.charCodeAt(0), to.charCodeAt(0)];
  const length = Math.floor((last - first) / step) + 1;
  if (!(length >= 1)) refuse(`[${range}] in its URL is not a range`, 'Add --globoff, if it is meant as it stands');
  if (length > MOST_URLS) tooMany();
  return Array.from({ length }, (_, index) => first + index * step).map((value) =>
    numeric ? `${value}`.padStart(from.length, '0') : String.fromCharCode(value),
  );
}

/** The URLs that curl makes of one with `{a,b}` or `[1-9]`. */
export function expandGlob(url: string): string[] {
  let [urls, from] = [[''], 0];
  for (const match of url.matchAll(PATTERN)) {
    const [whole, variable, escaped, list, range = '', step = 1] = match;
    const fixed = variable ?? escaped;
    const choices = fixed ? [fixed] : (list?.split(',') ?? rangeOf(range, Number(step)));
    if (urls.length * choices.length > MOST_URLS) tooMany();
    urls = urls.flatMap((start) => choices.map((choice) => start + url.slice(from, match.index) + choice));
    from = match.index + whole.length;
  }
  return urls.map((start) => start + url.slice(from));
}
