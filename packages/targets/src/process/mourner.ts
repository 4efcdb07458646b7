import { setTimeout as sleep } from 'node:timers/promises';
import type { Launched } from './launch.js';

/** A connection breaks a little before the shell or npm that ran its server has ended. */
const LAG_MS = 300;

/** Tells of a started target that ends before equiv stops it. */
export class Mourner {
  /** Set once a call has failed, which may be the first sign. */
  alarmed = false;
  private stopping = false;
  private readonly told: Promise<void> | undefined;

  constructor(
    private readonly launched: Launched,
    tell: (words: string, output: string) => void,
  ) {
    this.told = launched.death?.then((death) => {
      if (death && !this.stopping) tell(death.words, death.output);
    });
  }

  readonly stop = async (): Promise<void> => {
    if (this.alarmed && this.told) await Promise.race([this.told, sleep(LAG_MS)]);
    this.stopping = true;
    await this.launched.stop();
  };
}
