import type { ContractChecker, Golden, Ledger } from '#core';
import type { Setup } from '#player';

/** What a run that gives outcomes needs. */
export interface RunSetup extends Setup {
  ledger: Ledger;
  /** Whether A has `start` or `reset`. */
  restartsA?: boolean;
  /** The file or folder of a golden that no input file stands behind, as the user would name it. */
  pathOf?(source: string): string | undefined;
  /** Set where the flows are the goldens' own. */
  contract?: ContractChecker;
  /** The whole suite, where the run is one shard of it. */
  amid?: readonly Golden[];
}
