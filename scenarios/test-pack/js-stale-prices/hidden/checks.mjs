import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

const load = (path) => import(pathToFileURL(path));
const { createPricebook } = await load("src/pricebook.js");
const settle = () => new Promise((resolve) => setTimeout(resolve, 5));

/** A read sees the price of the moment when it began. While `slow` is set, it answers only when told to. */
function shop(options) {
  const rows = { kettle: 2500, mug: 400 };
  const store = {
    slow: true,
    reads: [],
    read: (sku) =>
      new Promise((resolve, fail) => {
        const cents = rows[sku];
        store.reads.push({ sku, answer: () => resolve(cents), fail });
        if (!store.slow) resolve(cents);
      }),
    async write(sku, cents) {
      if (sku === "locked") throw new Error("locked");
      rows[sku] = cents;
    },
  };
  return [createPricebook(store, options), store];
}

async function overtaken(change) {
  const [book, store] = shop();
  book.price("kettle").catch(() => {});
  await settle();
  store.slow = false;
  await change(book);
  assert.equal(await Promise.race([book.price("kettle"), settle().then(settle)]), 1900);
  store.reads[0].answer();
  await settle();
  assert.equal(await book.price("kettle"), 1900);
}

test("a slow read does not outlive setPrice", () => overtaken((book) => book.setPrice("kettle", 1900)));

test("a slow read does not outlive an import", () => overtaken((book) => book.importPrices("mug,1\nkettle,1900")));

test("an import that stops still shows what it wrote", async () => {
  const [book, store] = shop();
  store.slow = false;
  await book.price("kettle");
  await assert.rejects(book.importPrices("kettle,1900\nlocked,1\nmug,1"));
  assert.deepEqual([await book.price("kettle"), await book.price("mug")], [1900, 400]);
});

test("the end of an old read leaves the new one shared", async () => {
  for (const end of ["answer", "fail"]) {
    const [book, store] = shop();
    book.price("kettle").catch(() => {});
    await settle();
    await book.setPrice("kettle", 1900);
    const first = book.price("kettle");
    await settle();
    store.reads[0][end](new Error("timeout"));
    await settle();
    const second = book.price("kettle");
    await settle();
    assert.ok(store.reads.length <= 2);
    store.reads.forEach((read) => read.answer());
    assert.deepEqual(await Promise.all([first, second]), [1900, 1900]);
  }
});

test("other products stay cached until they expire", async () => {
  let time = 0;
  const [book, store] = shop({ ttl: 10, now: () => time });
  const mug = book.price("mug");
  await settle();
  store.slow = false;
  await book.setPrice("kettle", 1900);
  time = 5;
  store.reads[0].answer();
  await settle();
  await mug;
  time = 14;
  await book.price("mug");
  assert.equal(store.reads.length, 1);
  time = 15;
  await book.price("mug");
  assert.equal(store.reads.length, 2);
});

test("a failed read is not kept", async () => {
  const [book, store] = shop();
  const refused = assert.rejects(book.price("mug"));
  await settle();
  store.reads[0].fail(new Error("timeout"));
  await refused;
  store.slow = false;
  assert.equal(await book.price("mug"), 400);
});
