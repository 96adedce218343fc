export function checkPrice(cents) {
  if (!Number.isInteger(cents) || cents < 0) throw new RangeError(`not a price: ${cents}`);
  return cents;
}

/** Lines of `sku,cents` as pairs. One bad line refuses the whole text. */
export function parsePrices(text) {
  return text
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => {
      const [sku, cents] = line.split(",");
      return [sku.trim(), checkPrice(Number(cents))];
    });
}
