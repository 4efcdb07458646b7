import type { Answer, Observation, Part } from '../../vocabulary/observation.js';
import { UNREAD_ROWS } from '../../vocabulary/part-names.js';
import { isTablePart } from './changes.js';

/** Takes the place of a write's rows, so that the rest of its answer can still be compared. */
export const unreadRows = (reason: string): Part => ({ name: UNREAD_ROWS, body: Buffer.from(reason) });

export const whyUnread = (it: Observation): string | undefined =>
  it.kind === 'answer' ? it.parts?.find(({ name }) => name === UNREAD_ROWS)?.body.toString() : undefined;

export const withoutRows = (answer: Answer): Answer => ({
  ...answer,
  parts: answer.parts?.filter(({ name }) => !isTablePart(name)),
});
