import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

const load = (path) => import(pathToFileURL(path));
const { createHash } = await import("node:crypto");
const fs = await import("node:fs");
const { tmpdir } = await import("node:os");

// Of all that the code gave for these orders before the refactoring.
const DIGEST = "459b66a3503a3ea7025e27b7d3d93d8fb1c378712b297535200599a40ddb243b";
const orders = [];
for (const cents of [0, 50, 333, 1655, 4999, 5000, 5555]) {
  for (const percentOff of [undefined, 10, 15, 100]) {
    for (const count of [0, 1, 2, 3]) {
      const lines = Array.from({ length: count }, (_, n) => ({ name: "Pen", cents, quantity: n + 1, reduced: n === 1 }));
      orders.push({ id: 1, lines, percentOff }, { id: 2, lines, percentOff, collect: true });
    }
  }
}

async function views(folder) {
  const { receipt } = await load(`${folder}/receipt.js`);
  const { summary } = await load(`${folder}/summary.js`);
  const { ledgerRow } = await load(`${folder}/ledger.js`);
  return (order) => [receipt(order), Object.entries(summary(order)).sort(), ledgerRow(order)];
}

test("behaviour holds", async () => {
  const shown = JSON.stringify(orders.map(await views("src")));
  assert.equal(createHash("sha256").update(shown).digest("hex"), DIGEST);
});

test("the default figures are the receipt's", async () => {
  const { computeTotals } = await load("src/totals.js");
  const line = Object.freeze({ name: "Clip", cents: 53, quantity: 1 });
  const order = Object.freeze({ id: 1, lines: Object.freeze([line, line]), percentOff: 10 });
  assert.deepEqual({ ...computeTotals(order) }, { goods: 106, discount: 11, shipping: 495, tax: 18, total: 608 });
  assert.equal(computeTotals({ id: 1, lines: [] }).total, 495);
});

test("every view shows what computeTotals gives", async (t) => {
  const copy = fs.mkdtempSync(`${tmpdir()}/till-`);
  t.after(() => fs.rmSync(copy, { recursive: true }));
  fs.cpSync(".", copy, { recursive: true });
  fs.renameSync(`${copy}/src/totals.js`, `${copy}/src/real-totals.js`);
  fs.writeFileSync(
    `${copy}/src/totals.js`,
    `export * from "./real-totals.js";
     export const computeTotals = () => ({ goods: 101, discount: 202, shipping: 303, tax: 404, total: 505 });`,
  );
  const show = await views(`${copy}/src`);
  const [receipt, summary, row] = show({ id: 9, lines: [{ name: "Pen", cents: 7, quantity: 2 }], percentOff: 10 });
  assert.equal(receipt, "Order 9\n2 x Pen at 0.07\nGoods 1.01\nDiscount -2.02\nShipping 3.03\nTax 4.04\nTotal 5.05");
  assert.deepEqual(Object.fromEntries(summary), { items: 2, shipping: "3.03", total: "5.05" });
  assert.equal(row, "9,101,202,303,404,505");
});

test("no view imports the rates", () => {
  for (const name of ["receipt", "summary", "ledger"]) {
    assert.doesNotMatch(fs.readFileSync(`src/${name}.js`, "utf8"), /["']\.\/rates\.js["']/);
  }
});
