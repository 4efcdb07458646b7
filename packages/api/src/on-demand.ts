// These load when they are first called, so that `test`, `diff` and a config that imports `equiv` do not wait for them.

type Call = (...args: never[]) => Promise<unknown>;

function onDemand<Name extends string, Module extends Record<Name, Call>>(
  load: () => Promise<Module>,
  name: Name,
): Module[Name] {
  return (async (...args: never[]) => (await load())[name](...args)) as Module[Name];
}

export const accept = onDemand(() => import('./findings/accept.js'), 'accept');
export const audit = onDemand(() => import('./gate/audit.js'), 'audit');
export const checkPlan = onDemand(() => import('./documents/plan.js'), 'checkPlan');
export const data = onDemand(() => import('./runs/data.js'), 'data');
export const explore = onDemand(() => import('./explore/explore.js'), 'explore');
export const init = onDemand(() => import('./init/init.js'), 'init');
export const inventory = onDemand(() => import('./documents/inventory.js'), 'inventory');
export const openFindings = onDemand(() => import('./findings/accept.js'), 'openFindings');
export const plan = onDemand(() => import('./documents/plan.js'), 'plan');
export const record = onDemand(() => import('./record/record.js'), 'record');
export const recordTraffic = onDemand(() => import('./record/record-traffic.js'), 'recordTraffic');
export const redact = onDemand(() => import('./goldens/redact.js'), 'redact');
export const report = onDemand(() => import('./gate/report.js'), 'report');
export const resolve = onDemand(() => import('./resolve/resolve.js'), 'resolve');
export const scenario = onDemand(() => import('./scenario/scenario.js'), 'scenario');
export const shadow = onDemand(() => import('./shadow/shadow.js'), 'shadow');
export const show = onDemand(() => import('./findings/show.js'), 'show');
export const sign = onDemand(() => import('./gate/sign.js'), 'sign');
