import {
  clip,
  type DifferenceKind,
  distinct,
  type Finding,
  figure,
  groupBy,
  isCall,
  listed,
  plural,
  spreadOf,
} from '#core';
import { type Content, escapeText, html, Markup } from './markup.js';
import { capital, command, empty, fold, note } from './parts.js';
import { blocksOf } from './rows.js';
import type { FindingSample } from './samples.js';
import { sideBySide } from './side-by-side.js';

/** So many are in the document itself, and show with no script. The script pages through the rest. */
const PAGE = 50;
const MOST_FINDINGS = 20_000;

/** In characters. Worst first, findings get their whole answers up to one budget, and the lines that differ up to the other. */
const BUDGET = { whole: 1_000_000, excerpts: 3_000_000 };

const KINDS: Record<DifferenceKind, string> = {
  'no-answer': 'No answer',
  status: 'Status',
  call: 'Outgoing call',
  calls: 'Outgoing call',
  'unrecorded-call': 'Outgoing call',
  'media-type': 'Media type',
  added: 'Added',
  lost: 'Lost',
  renamed: 'Renamed',
  type: 'Type',
  order: 'Order',
  items: 'Items',
  format: 'Format',
  clock: 'Clock',
  'made-value': 'Made value',
  pattern: 'Pattern',
  value: 'Value',
};

export interface FindingsInput {
  findings: readonly Finding[];
  samples: ReadonlyMap<string, FindingSample>;
  groupOf(endpoint: string): string;
  /** Whether anything has been compared. */
  compared: boolean;
}

function headOf({ id, kind, summary, count, keys, endpoints, example, priority }: Finding): Markup {
  const others = endpoints.slice(1, 50).join(' ');
  const more = others && html` and ${plural(endpoints.length - 1, 'more endpoint')}<span hidden> ${others}</span>`;
  return html`<b>${summary}</b> <code>${id}</code> <small>
    ${priority && html`<i class="fail">Priority: ${listed(priority)}</i> `}<i>${KINDS[kind]}</i> ${spreadOf({ count, keys, endpoints })} at ${endpoints[0]}${more}</small>
    <span class="values"> A <code>${example.a}</code> B <code>${example.b}</code></span>`;
}

function requestOf({ sample: { request } }: FindingSample): Content {
  const { method, url, headers, body, binary } = request;
  if (body === undefined && headers.length === 0) return false;
  const lines = isCall(request) ? [] : [`${method} ${url}`, ...headers.map(([name, value]) => `${name}: ${value}`), ''];
  const text = [...lines, binary ? '(a body that is not text)' : (body ?? '')].join('\n').trim();
  return fold(isCall(request) ? 'The input' : 'The request', html`<pre>${clip(text, 4000)}</pre>`);
}

function evidenceOf(found: FindingSample, whole: boolean): Markup {
  const { sample, differences } = found;
  return html`${sideBySide(blocksOf(sample, differences), whole)}${whole && requestOf(found)}
    ${sample.cut && note('The evidence keeps only part of this long exchange. All of it was compared.')}`;
}

function bodyOf({ at, endpoints, example }: Finding, evidence: Content): Markup {
  const named = example.case !== example.request && html` <span>(${example.case})</span>`;
  return html`<dl><dt>Example</dt><dd><code>${example.request}</code>${named}</dd>
    <dt>Place</dt><dd><code>${at}</code></dd>
    ${endpoints.length > 1 && html`<dt>Endpoints</dt><dd>${listed(endpoints, 12)}</dd>`}</dl>${evidence}`;
}

/** What the script lists: a finding's id, kind and groups, and the markup of its head and body. */
type Entry = [id: string, kind: string, groups: string[], head: string, body: string];

function entriesOf({ findings, samples, groupOf }: FindingsInput): Entry[] {
  let spent = 0;
  return findings.slice(0, MOST_FINDINGS).map((finding) => {
    const found = samples.get(finding.digest);
    const evidence = found && spent < BUDGET.excerpts ? evidenceOf(found, spent < BUDGET.whole) : undefined;
    spent += evidence?.source.length ?? 0;
    const why = found ? 'Its answers are left out to keep this page small.' : 'The evidence kept no sample of it.';
    const body = bodyOf(finding, evidence ?? note(why));
    return [
      escapeText(finding.id),
      KINDS[finding.kind],
      distinct(finding.endpoints.map(groupOf)),
      headOf(finding).source,
      body.source,
    ];
  });
}

/** The script fills the same frame for each finding that it lists. */
const frame = (id: string, head: Content, body: Content): Markup =>
  html`<details class="entry" id="finding-${id}"><summary>${head}</summary><div class="evidence">${body}</div>
    <footer>${command(`equiv show ${id}`)}<a href="#finding-${id}">Link to this finding</a></footer></details>`;

function filter(name: string, all: string, values: readonly string[]): Markup {
  const counts = [...groupBy(values, (value) => value)].sort(([one], [other]) => one.localeCompare(other, 'en'));
  return html`<label>${capital(name)}<select name="${name}"><option value="">${all}</option>
    ${counts.map(([value, { length }]) => html`<option value="${value}">${value} (${figure(length)})</option>`)}</select></label>`;
}

/** The section's content, and the data for its script, which goes last so that it holds up nothing on the first screen. */
export function findingsSection(input: FindingsInput): { content: Markup; data?: Markup } {
  const { findings, compared } = input;
  if (findings.length === 0) {
    const why = compared
      ? 'No finding is open. Any difference that was seen has been fixed or accepted.'
      : 'No finding is open, but only because nothing has been compared yet.';
    return { content: empty(why) };
  }
  const entries = entriesOf(input);
  const first = entries.slice(0, PAGE).map(([id, , , head, body]) => frame(id, new Markup(head), new Markup(body)));
  const content = html`${note('Differences that share a cause make one finding. The worst come first.')}
    <search hidden><label>Search<input type="search" name="text" placeholder="Field, endpoint, value or id" autocomplete="off" spellcheck="false"></label>
      ${filter(
        'group',
        'All groups',
        entries.flatMap(([, , groups]) => groups),
      )}
      ${filter(
        'kind',
        'All kinds',
        entries.map(([, kind]) => kind),
      )}</search>
    <div class="tally"><p id="tally" role="status">${findings.length > PAGE && `The first ${PAGE} of `}${plural(findings.length, 'open finding')}</p>
      <p class="legend"><span><b class="finding">≠</b> the finding</span><span><b class="noise">≈</b> noise, which does not count</span>
      <span><b class="other">•</b> unlike, but not this finding</span></p></div>
    <div id="entries" data-page="${PAGE}">${first}</div><button id="more" type="button" hidden>Show more</button>
    ${findings.length > MOST_FINDINGS && note(`This page holds the worst ${figure(MOST_FINDINGS)}. equiv report --json lists all.`)}
    <template id="frame">${frame('ID', '', '')}</template>`;
  // With all text escaped, the only tags in it are the page's own, and none of those can end a script.
  const json = JSON.stringify(
    entries.map(([id, kind, groups, ...rest]) => [id, kind, groups.map(escapeText), ...rest]),
  );
  return { content, data: html`<script type="application/json" id="data">${new Markup(json)}</script>` };
}
