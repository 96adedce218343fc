/** A store for development. */
export function memoryStore(initial = {}) {
  const rows = new Map(Object.entries(initial));
  return {
    async read(sku) {
      if (!rows.has(sku)) throw new Error(`unknown product: ${sku}`);
      return rows.get(sku);
    },
    async write(sku, cents) {
      rows.set(sku, cents);
    },
  };
}
