import { messageOf, UserError } from '../vocabulary/error.js';
import { lazy } from './lazy.js';

/** A database's driver. It is an optional peer, so the user may not have it. */
export function driver<Library>(name: string, neededBy: string): Library {
  try {
    return lazy<Library>(name)();
  } catch (error) {
    const [cause = ''] = messageOf(error).split('\n');
    throw new UserError(`${neededBy} needs its driver${cause.includes(`'${name}'`) ? '' : ` (${cause})`}`, {
      detail: `Install it with: npm install --save-dev ${name}`,
    });
  }
}
