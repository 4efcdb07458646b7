/** Records of about 150 bytes of JSON each. */
export function products(count: number) {
  return Array.from({ length: count }, (_, id) => ({
    id,
    name: `Product ${id}`,
    price: ((id * 37) % 10_000) / 100,
    tags: [`tag ${id % 7}`, `tag ${id % 11}`],
    stock: { warehouse: `W${id % 5}`, count: id % 250 },
    updated: new Date(1_600_000_000_000 + id * 60_000).toISOString(),
  }));
}

export const reversed = (item: object): object => Object.fromEntries(Object.entries(item).reverse());
