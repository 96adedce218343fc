import assert from "node:assert/strict";
import { test } from "node:test";
import { ledgerRow } from "../src/ledger.js";

test("the ledger rounds tax on each line", () => {
  const line = { name: "Clip", cents: 50, quantity: 1 };
  assert.equal(ledgerRow({ id: 8, lines: [line, line] }), "8,100,0,495,20,615");
});
