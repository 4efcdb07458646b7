import { whyHeldBack } from '#player';
import type { Target } from '#targets';
import type { Project } from '../project/project.js';

/** Why a run that asks both sides sends them no writes, if it does not. */
export const whyHeldFromBoth = ({ config }: Project, { a, b }: { a: Target; b: Target }): string | undefined =>
  whyHeldBack([a, b], config.sharedState ?? false);

/** Why a run that asks B alone sends it no writes. With shared data, a write to B is a write to A's data. */
export const whyHeldFromB = ({ config, sides }: Project, b: Target): string | undefined =>
  config.sharedState && !sides.services.a?.writes
    ? 'the write was held back: with "sharedState", it would change the data of A, which is not disposable'
    : whyHeldBack([b], false);
