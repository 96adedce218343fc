import assert from "node:assert/strict";
import { test } from "node:test";
import { message } from "../src/message.js";

test("fills in a message", () => {
  assert.equal(message("en", "ready", { locker: 12, code: 4471 }), "Your parcel is in locker 12. Code: 4471");
});

test("falls back to English", () => {
  assert.equal(message("xx", "reminder", { day: "Friday" }), "Please collect your parcel by Friday.");
});

test("refuses a missing value", () => {
  assert.throws(() => message("en", "reminder"), /day/);
});
