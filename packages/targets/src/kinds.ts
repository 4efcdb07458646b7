import type { CalleeConfig, DatabaseConfig, PluginTargetConfig, Side } from '#core';
import { commandTarget } from './command/command-target.js';
import { functionTarget, moduleTarget } from './function/function-target.js';
import type { Target } from './target.js';

/** The target for a side that is not an HTTP service. */
export function calleeTarget(
  side: Side,
  config: Exclude<CalleeConfig, PluginTargetConfig | DatabaseConfig>,
  root: string,
): Target {
  if ('module' in config) return moduleTarget(side, config, root);
  if ('function' in config) return functionTarget(side, config);
  return commandTarget(side, config, root);
}
