import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryStore } from "../src/memory-store.js";
import { createPricebook } from "../src/pricebook.js";

test("callers share one read", async (t) => {
  const store = memoryStore({ kettle: 2500 });
  const read = t.mock.method(store, "read");
  const book = createPricebook(store);
  await Promise.all([book.price("kettle"), book.price("kettle")]);
  assert.equal(read.mock.callCount(), 1);
});

test("an import replaces cached prices", async () => {
  const book = createPricebook(memoryStore({ kettle: 2500 }));
  await book.price("kettle");
  assert.equal(await book.importPrices("kettle,1900\n"), 1);
  assert.equal(await book.price("kettle"), 1900);
});
