import assert from "node:assert/strict";
import { test } from "node:test";
import { receipt } from "../src/receipt.js";
import { summary } from "../src/summary.js";

const order = { id: 7, lines: [{ name: "Pen", cents: 500, quantity: 2 }] };

test("the receipt", () => {
  assert.equal(receipt(order), "Order 7\n2 x Pen at 5.00\nGoods 10.00\nShipping 4.95\nTax 1.90\nTotal 16.85");
});

test("the summary", () => {
  assert.deepEqual(summary({ ...order, collect: true }), { items: 2, shipping: "0.00", total: "11.90" });
});
