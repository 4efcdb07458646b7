import type { Reporter } from '#core';

const IN_A_ROW = 50;

/** Follows live traffic, and says so each time that A begins to turn all of it away. Such exchanges match, and prove nothing. */
export function rebuffAlarm(report: Reporter): Reporter {
  let streak = 0;
  return (event) => {
    if (event.type !== 'case' || event.leftOut) return;
    streak = event.rebuff ? streak + 1 : 0;
    if (streak !== IN_A_ROW) return;
    const message = `A has refused ${IN_A_ROW} requests in a row, the last with ${event.rebuff}. The gate does not count them`;
    report({ type: 'notice', message });
  };
}
