import { type CheckConfig, listed, UserError, type Verdict } from '#core';
import { checkState, signedBuild } from '#report';
import { change, type Signature, shown, writeSignature } from '#store';
import { askBuild } from '../project/build.js';
import { Project, type ProjectOptions } from '../project/project.js';
import type { TargetOptions } from '../project/sides.js';

export interface SignOptions extends ProjectOptions, Pick<TargetOptions, 'b'> {
  /** The id of one of the config's `checks`. */
  check: string;
  /** Who did it. */
  by: string;
}

export interface SignResult {
  /** `unproven` where B's build cannot be read, so that nothing was signed. */
  verdict: Verdict;
  check: CheckConfig;
  detail: string;
  signature?: Signature;
  /** The signature's file. */
  path?: string;
}

/** Records that a manual check was done on the build that B now serves. */
export async function sign({ check: id, by, ...options }: SignOptions): Promise<SignResult> {
  const project = await Project.open(options);
  const { checks = [] } = project.config;
  const check = checks.find((it) => it.id.toLowerCase() === id.toLowerCase());
  if (!check)
    throw new UserError(`there is no check "${id}"`, {
      detail:
        checks.length > 0
          ? `The checks are ${listed(
              checks.map((it) => it.id),
              20,
            )}`
          : 'The config has no "checks"',
    });
  const { behaviour, protocol, covers, anyBuild } = check;
  if (!by?.trim())
    throw new UserError('a signature needs a name', {
      detail: `Behaviour: ${behaviour}\nProtocol: ${protocol}\nOnce that is done, run: equiv sign ${check.id} --by "$USER"`,
    });
  const target = project.sides.has('b') && !anyBuild ? project.sides.target('b', { reset: undefined }) : undefined;
  const b = {
    build: target ? await askBuild(project) : ({ kind: 'unconfigured' } as const),
    version: target?.version?.(),
  };
  if (b.build.kind === 'unknown')
    return { verdict: 'unproven', check, detail: `not signed, since B's build cannot be read: ${b.build.reason}` };
  const time = new Date().toISOString();
  const signature = { check: check.id, by: by.trim(), time, build: signedBuild(b), behaviour, protocol, covers };
  const path = shown(change(project.root, (draft) => writeSignature(draft, project.goldens.folder, signature)));
  return { verdict: 'pass', check, detail: checkState(check, signature, b).detail, signature, path };
}
