import assert from "node:assert/strict";
import { test } from "node:test";
import { createRouter } from "../src/index.js";

const handler = () => {};

test("matches params, and minds letter case", () => {
  const router = createRouter();
  router.add("get", "/books/:id", handler);
  assert.deepEqual(router.match("GET", "/books/a%20b/?x=1"), { handler, params: { id: "a b" } });
  assert.equal(router.match("GET", "/Books/7"), null);
});

test("mounts are live", () => {
  const [outer, inner] = [createRouter(), createRouter()];
  outer.mount("/shops/:shop", inner);
  inner.add("GET", "/files/*path", handler);
  assert.deepEqual(outer.match("GET", "/shops/1/files/a/b").params, { shop: "1", path: "a/b" });
});
