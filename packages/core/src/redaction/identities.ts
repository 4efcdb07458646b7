import { isKind } from '../tokens/kinds.js';
import { UserError } from '../vocabulary/error.js';
import { roleOf } from './claims.js';
import { isBare } from './credentials.js';
import { SCHEME } from './in-headers.js';
import { freeSecretName } from './secret-names.js';

const GENERIC =
  /^(?:x|api|auth|access|bearer|basic|id|my|the|connect|http|secure|host)(?:-|$)|-?(?:token|key|secret|authorization|auth|bearer|access|api|jwt|cookie|credentials?|(?:j|php)?sess(?:ion)?(?:-?id)?|sid|encoded|\d+)$/;

function withoutGenericWords(name: string): string {
  const shorter = name.replace(GENERIC, '');
  return shorter === name ? name : withoutGenericWords(shorter);
}

/** The role that a JWT claims, which says who it is and holds nothing personal. */
function roleIn(value: string | undefined): string | undefined {
  const role = value && isKind('jwt', value) ? roleOf(value) : undefined;
  return typeof role === 'string' && /^[A-Za-z_-]{2,24}$/.test(role) ? freeSecretName(role, {}) : undefined;
}

/** Who each credential is, by the name of its secret. */
export class Identities {
  /** By the value or the secret's name that the config gives. */
  private readonly chosen = new Map<string, string>();
  private readonly recorded = new Map<string, string>();
  private readonly taken: Record<string, true> = {};

  constructor(config: Readonly<Record<string, string | undefined>> = {}) {
    for (const [identity, written] of Object.entries(config)) {
      if (isBare(identity))
        throw new UserError(`"${identity}" cannot be among the identities: equiv gives it a meaning of its own`);
      this.taken[identity] = true;
      if (written)
        for (const key of [written.replace(SCHEME, ''), freeSecretName(written, {})]) this.chosen.set(key, identity);
    }
  }

  /** The name that the config gives a credential. */
  chosenFor(secret: string | undefined, value: string | undefined): string | undefined {
    return this.chosen.get(value ?? '') ?? this.chosen.get(secret ?? '');
  }

  /** The name that a golden or this run has for it. */
  recordedFor(secret: string | undefined): string | undefined {
    return this.recorded.get(secret ?? '');
  }

  know(secret: string, identity: string): void {
    if (!this.recorded.has(secret)) this.recorded.set(secret, identity);
    this.taken[identity] = true;
  }

  /** A new one is called after its variable, else after its role, else `user`. */
  nameFor(secret: string, value: string | undefined): string {
    const own = withoutGenericWords(secret);
    const identity =
      this.chosenFor(secret, value) ??
      this.recordedFor(secret) ??
      freeSecretName([own, roleIn(value)].find((it) => it && it.length > 1 && !isBare(it)) ?? 'user', this.taken);
    this.know(secret, identity);
    return identity;
  }
}
