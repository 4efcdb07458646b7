import { type CheckConfig, clip, freeName, type PriorityCase, UserError } from '#core';
import { slugOf } from '#store';

/** One set of answers to `SILENT_QUESTIONS`. */
export interface SilentBehaviour {
  behaviour: string;
  critical: boolean;
  symptom?: string;
  /** For a critical one. Default: to bring the behaviour about, and look for the symptom. */
  protocol?: string;
  /** For a minor one. Default: a name made from the behaviour, for a case that is yet to be written. */
  case?: string;
}

const FILLER = /^(?:an?|the|its?|is|are|of|to|and|that|must|should|s)$/;

function nameOf(behaviour: string): string {
  const words = slugOf(behaviour)
    .split('-')
    .filter((word) => !FILLER.test(word));
  return slugOf(words.slice(0, 4).join('-').slice(0, 60));
}

/** A critical answer becomes a manual check, and a minor one a priority case. */
export function settingsFor(answers: readonly SilentBehaviour[]): { checks: CheckConfig[]; priority: PriorityCase[] } {
  const checks: CheckConfig[] = [];
  const priority: PriorityCase[] = [];
  for (const answer of answers) {
    const [behaviour, symptom, protocol, name] = [answer.behaviour, answer.symptom, answer.protocol, answer.case].map(
      (text) => text?.trim() || undefined,
    );
    if (!behaviour) throw new UserError('a behaviour is empty');
    const about = `"${clip(behaviour, 60)}"`;
    if (answer.critical ? name : protocol)
      throw new UserError(
        answer.critical
          ? `${about} is critical, so it takes a protocol and no case`
          : `${about} is minor, so it takes a case and no protocol`,
      );
    if (!answer.critical) {
      priority.push({ case: name ?? nameOf(behaviour), behaviour, ...(symptom && { symptom }) });
      continue;
    }
    if (!symptom && !protocol)
      throw new UserError(`${about} needs a way to check it`, {
        detail: 'Give the steps with --protocol, or how a user would first notice with --symptom',
      });
    const id = freeName(nameOf(behaviour), (it) => checks.some((check) => check.id === it));
    const steps =
      protocol ?? `Bring this about on B, as a user would: ${behaviour}\nConfirm that this does not happen: ${symptom}`;
    checks.push({ id, behaviour, protocol: steps, ...(symptom && { symptom }) });
  }
  return { checks, priority };
}
