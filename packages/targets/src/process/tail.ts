import { Redactor } from '#core';
import { secretsOfSettings } from '../call-target.js';

const KEPT = 4000;

/** The end of what a process has printed, to show if it fails. */
export class Tail {
  private kept = '';

  /** `env` is all of the process's environment. It may print a secret from there with nothing to say that it is one. */
  constructor(private readonly env: NodeJS.ProcessEnv) {}

  add(text: string): void {
    this.kept = (this.kept + text).slice(-KEPT);
  }

  get text(): string {
    return this.kept && new Redactor(undefined, {}, secretsOfSettings(this.env)).label(this.kept);
  }
}
