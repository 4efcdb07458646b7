import { SILENT_QUESTIONS } from '#core';
import type { Draft } from './merge.js';
import type { PlanSources } from './model.js';
import { isPutOff, QUESTION } from './orders.js';
import type { Block } from './outline.js';
import { peoplesBlocks, type Sheet } from './sheet.js';

/** What only a person can know. Each has a heading, and whatever people write under it is the answer. */
export const QUESTIONS = {
  goal: { title: 'Goal', ask: 'Why is A being replaced, and what must be true on the day that it is switched off?' },
  'non-goals': { title: 'Non-goals', ask: 'What will this migration leave alone, though someone might expect it?' },
  core: { title: 'Core', ask: 'Which behaviour is the product itself, which B keeps for good?' },
  shell: {
    title: 'Compatibility shell',
    ask: "Which exists only for A's clients, where does it live in B, and when can it go?",
  },
  silent: {
    title: 'What tests cannot see',
    ask: `${SILENT_QUESTIONS.behaviour} ${SILENT_QUESTIONS.symptom} Give one bullet for each, or write "None" and why.`,
  },
};

export type Asked = keyof typeof QUESTIONS;

/** Without the question, which people may have typed right under. */
export function answerIn({ words }: Block, key: Asked): string {
  return words.replace(QUESTIONS[key].ask, '').replace(QUESTION, '').trim();
}

export function answerTo(key: Asked, sheet: Sheet): Block[] {
  const part = sheet.byKey.get(key);
  const isAnswer = (block: Block): boolean =>
    block.kind !== 'heading' &&
    !isPutOff(answerIn(block, key)) &&
    !answerIn(block, key).includes(QUESTION) &&
    !(block.words.startsWith(QUESTION) && answerIn(block, key).endsWith('?'));
  return part ? peoplesBlocks(part).filter(isAnswer) : [];
}

/** The config's checks and priority cases are answers to the question of what is silent. */
export const isAnswered = (key: Asked, sheet: Sheet, { checks, priority }: PlanSources): boolean =>
  answerTo(key, sheet).length > 0 || (key === 'silent' && checks.length + priority.length > 0);

/** The question stands until it is answered. */
export function questionDraft(key: Asked, sheet: Sheet, sources: PlanSources, more: Draft['pieces'] = []): Draft {
  const { title, ask } = QUESTIONS[key];
  return {
    key,
    heading: `### ${title}`,
    pieces: [...(isAnswered(key, sheet, sources) ? [] : [`> ${QUESTION} ${ask}`]), ...more],
  };
}
