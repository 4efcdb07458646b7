import { type CheckState, checkState } from '#report';
import { readSignature } from '#store';
import type { Project } from '../project/project.js';

/** The config's manual checks, each with whether it is signed for B as it is now. */
export const checksOf = ({ config, goldens }: Project, b: Parameters<typeof checkState>[2]): CheckState[] =>
  (config.checks ?? []).map((check) => checkState(check, readSignature(goldens.folder, check.id), b));
