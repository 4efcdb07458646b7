import { type Standing, standingDivergences } from '#report';
import type { Run } from '#store';
import { lenientRules } from '../project/lenient-rules.js';
import type { Project } from '../project/project.js';

/** The divergences of some runs that still count, under the project's present acceptances, goldens and rules. */
export const standingIn = (project: Project, runs: readonly Run[]): Standing[] =>
  standingDivergences(runs, project.ledger(), project.goldens.all, lenientRules(project.config));
