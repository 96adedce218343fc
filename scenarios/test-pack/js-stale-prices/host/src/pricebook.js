import { createCache } from "./cache.js";
import { checkPrice, parsePrices } from "./prices.js";

export function createPricebook(store, options) {
  const cache = createCache(async (sku) => store.read(sku), options);

  async function setPrice(sku, cents) {
    checkPrice(cents);
    await store.write(sku, cents);
    cache.forget(sku);
  }

  async function importPrices(text) {
    const rows = parsePrices(text);
    for (const [sku, cents] of rows) await store.write(sku, cents);
    for (const [sku] of rows) cache.forget(sku);
    return rows.length;
  }

  return { price: cache.get, setPrice, importPrices };
}
