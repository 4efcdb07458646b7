import { figure, plural } from '#core';
import { blocks, code, heading, table, text } from '../../markdown.js';
import type { Inventory } from '../model.js';
import { noiseWords } from '../noise.js';
import { renderBehaviour } from './behaviour.js';
import { renderContract } from './contract.js';
import { renderFailures } from './failures.js';
import { renderGaps } from './gaps.js';
import { daysWords, Page, UNVERIFIED } from './page.js';

const MOST_NOISE = 200;

/** Opens the document. A file without it is never replaced. */
export const DOCUMENT_MARK = '<!-- Written by equiv inventory, format 1. Running it again replaces this file. -->';

function renderOpening({ name, recorded, counts, gaps }: Inventory, hasUnverified: boolean): string {
  const when = recorded ? ` ${daysWords(recorded)}` : '';
  const probes = counts.probes > 0 ? ` (${figure(counts.probes)} of them probes for errors)` : '';
  const title = heading(1, `${text(name)}: behaviour inventory`);
  if (counts.goldens === 0)
    return blocks(
      title,
      'What A, the system being replaced, stores. B is its replacement. No golden shows how A answers.',
    );
  return blocks(
    title,
    `What A, the system being replaced, did${when}: ${plural(counts.cases, 'case')}${probes} at ` +
      `${plural(counts.endpoints, 'endpoint')}. B is its replacement. Each claim links to a golden, the recording of a ` +
      `request and its whole answer. Text in ${code('<angle brackets>')} stands for a secret or a value that is made anew.` +
      (hasUnverified ? ` What is marked ${UNVERIFIED} was only declared, and never seen.` : ''),
    '[API behaviour](#api-behaviour) · [Data contract](#data-contract) · [Failure modes](#failure-modes) · ' +
      `[Learned noise](#learned-noise) · [Gaps](#gaps) (${gaps.length})`,
  );
}

function renderNoise(page: Page): string {
  const { noise } = page.inventory;
  const rows = noise
    .slice(0, MOST_NOISE)
    .map((it) => [
      code(it.at) + (it.claim ? `, claim ${code(it.claim)}` : it.after ? `, after ${code(it.after)}` : ''),
      (it.among ? `one of ${it.among.map(code).join(', ')}` : noiseWords(it.kind)) +
        (it.guessed ? ' (guessed from one answer)' : ''),
      page.where(it.endpoints),
      `${it.cases}`,
      page.cite(it),
    ]);
  return blocks(
    heading(2, 'Learned noise'),
    noise.length === 0
      ? 'A gave the same answers each time that it was asked.'
      : 'These changed when A was asked again. B need not give the same value, but has to give one of the same kind.',
    table(['Place', 'May be', 'Where', 'Cases', 'Golden'], rows),
    noise.length > MOST_NOISE && `And ${plural(noise.length - MOST_NOISE, 'more place')}.`,
  );
}

/** The inventory as Markdown. `pathTo` turns a path from the project's root into one from the document. */
export function inventoryDocument(inventory: Inventory, pathTo: (path: string) => string): string {
  const page = new Page(inventory, pathTo);
  const sections = (
    inventory.counts.goldens > 0
      ? [renderBehaviour, renderContract, renderFailures, renderNoise, renderGaps]
      : [renderContract, renderGaps]
  ).map((render) => render(page));
  const opening = renderOpening(
    inventory,
    sections.some((section) => section.includes(UNVERIFIED)),
  );
  return `${blocks(DOCUMENT_MARK, opening, ...sections)}\n`;
}
