import { isDistinctive } from './echoes.js';
import { findSecrets } from './find-secrets.js';
import { MARK } from './marks.js';
import { freeSecretName } from './secret-names.js';
import { isWords } from './words.js';

/** What stands for a secret of the environment begins with this, and ends in its variable's name. */
export const INHERITED = `${MARK}inherited-`;

/** A path or an address only says where a secret is. Base64 may begin with a slash too. */
const isPlace = (value: string): boolean =>
  /^(?:[~.]{0,2}\/|[A-Z]:\\|\w+:\/\/)/.test(value) && !/^[A-Za-z\d+/]{20,}=*$/.test(value);

/** The secrets in an environment that no ordinary data could be taken for, each with its mark. */
export function inheritedMarks(env: NodeJS.ProcessEnv): [value: string, mark: string][] {
  const variables = Object.keys(env).filter((name) => !/^EQUIV_(?:KEY$|SECRET_)/.test(name));
  return variables.sort().flatMap((name) =>
    findSecrets(JSON.stringify({ [name]: env[name] }))
      .filter(({ value }) => isDistinctive(value) && !isWords(value) && !isPlace(value))
      .map(({ value }, rank): [string, string] => [
        value,
        INHERITED + freeSecretName(rank > 0 ? `${name}-${rank + 1}` : name, {}),
      ]),
  );
}
