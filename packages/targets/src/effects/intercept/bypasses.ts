import { unobserved } from '#core';
import type { Bypass, Instance, Target } from '../../target.js';
import type { EffectSettings } from '../with-effects.js';

/** The same target, which tells the user of the calls that go past its stand-ins. */
export function heedingBypasses<Own extends Target>(target: Own, { memory, notify }: EffectSettings): Own {
  const side = target.side.toUpperCase();
  function notifyOnce(key: string, message: string, doubt?: true): void {
    if (!memory.told.has(key)) notify(message, doubt);
    memory.told.add(key);
  }

  const open: Target['open'] = async (surroundings) => {
    let fault: string | undefined;
    function tell(bypass: Bypass): void {
      if ('passed' in bypass) {
        const message = `${side} called ${bypass.passed} at an address that no dependency names, so the call went there and is not compared`;
        notifyOnce(bypass.passed, message);
        return;
      }
      if (!('escaped' in bypass)) {
        const message = `${side} started a child process, whose calls equiv cannot intercept. If it calls a dependency, it must take the address from that dependency's "env"`;
        notifyOnce(message, message);
        return;
      }
      const deed = bypass.started ? 'starts a process or a thread, which could call' : 'connects to';
      fault = `${side} ${deed} ${bypass.escaped} in a way that equiv cannot intercept, and was refused`;
      notifyOnce(
        fault,
        `${fault}. Set dependencies.${bypass.escaped}.env, and take the address from that variable`,
        true,
      );
    }
    const instance = await target.open(surroundings && { ...surroundings, tell });
    // A client may keep its failed connection, so no later answer is the side's own either.
    const call: Instance['call'] = async (request, options) => {
      const observation = await instance.call(request, options);
      return fault ? unobserved(fault) : observation;
    };
    return { ...instance, call };
  };
  return { ...target, open };
}
