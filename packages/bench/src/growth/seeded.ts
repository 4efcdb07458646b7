const WORDS = 'amber basket copper desk engine fabric garden hammer island jacket kettle ladder mirror needle'.split(
  ' ',
);

/** A word that is particular to a number, and looks like no id. */
export const wordFor = (number: number): string =>
  (number >= WORDS.length ? `${wordFor(Math.floor(number / WORDS.length))}-` : '') + WORDS[number % WORDS.length];

export type Order = ReturnType<typeof orders>[number];

/** The same records of about 150 bytes for the same seed. */
export function orders(count: number, seed = 1) {
  let state = seed;
  const below = (limit: number): number => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  return Array.from({ length: count }, (_, index) => ({
    id: seed * 1000 + index,
    customer: wordFor(below(3000)),
    total: below(100_000) / 100,
    paid: below(3) > 0,
    placed: new Date(1_600_000_000_000 + below(1e8) * 1000).toISOString(),
    lines: [{ sku: `SKU-${below(5000)}`, quantity: 1 + below(9) }],
  }));
}

/** What B makes of them: one in fifty has another total. */
export const altered = (all: readonly Order[]): Order[] =>
  all.map((order) => (order.id % 50 === 1 ? { ...order, total: order.total + 1 } : order));

/** Requests that are spread over fifty endpoints. */
export const paths = (count: number): string[] =>
  Array.from({ length: count }, (_, index) => `/${wordFor(index % 50)}/${index + 1}?count=${2 + (index % 3)}`);
