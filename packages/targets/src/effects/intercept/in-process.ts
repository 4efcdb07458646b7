import type { Surroundings } from '../../target.js';
import type { Interception } from './intercept.js';

const NONE: Interception = { run: (work) => work(), end() {} };

/** For a side that is a value in this process. With no stand-ins, nothing is loaded or hooked. */
export async function interceptionAmid(surroundings: Surroundings | undefined): Promise<Interception> {
  if (!surroundings?.standIns.length) return NONE;
  const { intercept } = await import('./intercept.js');
  return intercept(surroundings.standIns, (bypass) => surroundings.tell?.(bypass));
}
