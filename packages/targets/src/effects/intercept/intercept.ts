// The hooks lie beneath @mswjs/interceptors rather than use it. That has one instance for a whole process, so a
// user's msw server would take a side's calls first, and disposing of equiv's would keep the user's from ever being undone.
import type { Bypass } from '../../target.js';
import { hookFetch } from './fetch-hooks.js';
import { hookNode } from './node-hooks.js';
import type { Routes } from './route.js';
import { claimProcess, contexts, Scope } from './scope.js';

// These are never undone: a side that has been closed may still have a timer, and its call must not leave.
hookNode();

export interface Interception {
  /** Runs some of the side's code. All that follows from it is the side's too. */
  run<Result>(work: () => Result, trace?: string): Result;
  end(): void;
}

/** Sends the calls of a side that shares this process to its stand-ins. */
export function intercept(routes: Routes, tell: (bypass: Bypass) => void): Interception {
  const scope = new Scope(routes, tell);
  const unhook = hookFetch();
  return {
    run: (work, trace) => contexts.run({ scope, trace }, work),
    end() {
      if (!scope.ended) unhook();
      scope.ended = true;
    },
  };
}

/** The same for a side that has this process to itself. */
export function interceptAll(routes: Routes, tell: (bypass: Bypass) => void): Interception {
  const interception = intercept(routes, tell);
  interception.run(claimProcess);
  return interception;
}
