import { decodeValue, type Encoded, encodeValue, messageOf, settle, writeOutcome } from '#core/js';
import { type Member, memberAt, offersOf, withDefaults } from '../host/exports.js';
import type { Result } from '../host/protocol.js';

type Callable = (...args: unknown[]) => unknown;

/** Runs the part of a call that does not wait. */
export type Guard = (call: () => unknown) => unknown;

function callable(exported: Member, name: string | undefined): Callable {
  const { value, owner } = memberAt(exported, name?.split('.') ?? []);
  const found = withDefaults(value).find((layer) => typeof layer === 'function');
  if (!found)
    throw new Error(
      name
        ? `its "${name}" is not a function`
        : `the case names no "function", and it is none itself${offersOf(value, '. It has')}`,
    );
  const isClass = /^class\b/.test(Function.prototype.toString.call(found));
  return (...args) => (isClass ? Reflect.construct(found, args) : Reflect.apply(found, owner, args));
}

/** Calls a function with fresh arguments, made from the JSON of a case. */
export async function invoke(exported: Member, json: string, guard: Guard = (call) => call()): Promise<Result> {
  let args: unknown[];
  let name: string | undefined;
  try {
    const { args: given = [], function: named, ...rest } = JSON.parse(json) as { args?: Encoded[]; function?: string };
    const [other] = Object.keys(rest);
    if (other) return { unobserved: `it has "${other}", which only a command takes` };
    [args, name] = [decodeValue(given) as unknown[], named];
  } catch (error) {
    return { unobserved: `its arguments cannot be passed: ${messageOf(error)}` };
  }
  let target: Callable;
  try {
    target = callable(exported, name);
  } catch (error) {
    return { failure: messageOf(error) };
  }
  const before = encodeValue(args);
  const [time, began] = [Date.now(), performance.now()];
  const ended = await settle(new Promise((resolve) => resolve(guard(() => target(...args)))));
  const outcome = await writeOutcome(ended, { before, after: args });
  return { outcome, time, took: performance.now() - began };
}
