import { sqlOf } from '../calls/call.js';
import { tryJson } from '../formats/json.js';
import { pathOf } from '../http/route.js';
import type { View } from '../http/view.js';
import { collectionOf, OWN_ID } from '../made/names.js';
import { entryOf } from '../support/collections.js';
import { freshLooking } from '../tokens/fresh.js';
import { isDuring, readTime } from '../tokens/time.js';
import { credentialOf } from '../traffic/credential.js';
import { canonical } from '../values/canonical.js';
import { type Fields, fieldOf, isFields, textOf, type Value } from '../values/value.js';
import type { HttpRequest } from '../vocabulary/flow.js';
import { NewRows } from './new-rows.js';

export const REVISION = /^_?(?:rev|revision|etag)$/i;
const CREATION = /^(?:date[-_]?)?(?:creat|insert|added|placed|occurred)/i;
/** A record is looked for among this many of the latest POSTs to its collection. */
const MOST_POSTS = 200;

const holds = (record: Fields, posted: Fields): boolean =>
  Object.entries(posted).every(([name, value]) => canonical(fieldOf(record, name)) === canonical(value));

const revisionsIn = (record: Value): string[] =>
  Object.entries(isFields(record) ? record : {})
    .flatMap(([name, field]) => (REVISION.test(name) ? freshLooking(textOf(field) ?? '') : []))
    .map(({ text }) => text);

/**
 * Follows a flow whose writes were sent only once, to tell the records that they made from stored ones. A record is new
 * where it says that it was created since the first write, where it holds all that a POST sent to its collection, or
 * where its list has grown by no more than there were POSTs. A revision is new where a write went to the path that shows it.
 */
export class NewRecords {
  private readonly lastAnswers = new Map<string, { view: View; posts: number }>();
  private readonly posted = new Map<string, Fields[]>();
  private readonly writtenPaths = new Set<string>();
  private readonly rows = new NewRows();
  private posts = 0;

  constructor(private readonly known: (id: string) => boolean) {}

  /** Takes the flow's next exchange. Gives the new ids and revisions that it shows. */
  take(request: HttpRequest, view: View, writtenSince: number | undefined): Set<string> | undefined {
    if (sqlOf(request) !== undefined) return this.rows.take(request, view);
    if (/^P(?:OST|UT|ATCH)$/.test(request.method) && view.answer.status < 400) this.noteWrite(request);
    if (request.method !== 'GET') return undefined;
    const key = `${request.url} ${credentialOf(request)}`;
    const last = this.lastAnswers.get(key);
    this.lastAnswers.set(key, { view, posts: this.posts });
    if (writtenSince === undefined || view.body.format !== 'json') return undefined;

    const posted = this.posted.get(collectionOf(request.url)) ?? [];
    const postsBetween = this.posts - (last?.posts ?? this.posts);
    const isRecent = (value: Value): boolean => {
      const time = readTime(textOf(value) ?? '', view.answer.time);
      // With no slack, since a target is often seeded just before it is recorded.
      return time !== undefined && time.instant >= writtenSince && isDuring(time, writtenSince, view.answer);
    };
    const isNew = (record: Fields): boolean =>
      Object.entries(record).some(([name, field]) => CREATION.test(name) && isRecent(field)) ||
      posted.some((fields) => holds(record, fields));

    const ids = new Set(this.writtenPaths.has(pathOf(request.url)) ? revisionsIn(view.body.value) : []);
    const visit = (value: Value, before: Value | undefined, inGrownList: boolean): void => {
      if (Array.isArray(value)) {
        const growth = Array.isArray(before) ? value.length - before.length : 0;
        for (const item of value) visit(item, undefined, growth > 0 && growth <= postsBetween);
      }
      if (!isFields(value)) return;
      for (const [name, field] of Object.entries(value)) {
        const unmet = typeof field === 'string' && OWN_ID.test(name) && !this.known(field);
        if (unmet && (inGrownList || isNew(value))) ids.add(field);
        visit(field, isFields(before) ? fieldOf(before, name) : undefined, false);
      }
    };
    visit(view.body.value, last?.view.body.value, false);
    return ids;
  }

  private noteWrite({ method, url, body = '' }: HttpRequest): void {
    this.writtenPaths.add(pathOf(url));
    if (method !== 'POST') return;
    this.posts++;
    const fields = tryJson(body);
    if (!isFields(fields) || Object.keys(fields).length === 0) return;
    const posted = entryOf(this.posted, collectionOf(url), () => []);
    if (posted.push(fields) > MOST_POSTS) posted.shift();
  }
}
