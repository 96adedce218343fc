import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

const load = (path) => import(pathToFileURL(path));
const { createRouter } = await load("src/index.js");
const handler = () => {};

function named(patterns) {
  const router = createRouter();
  for (const [name, pattern] of Object.entries(patterns)) router.add("GET", pattern, handler, { name });
  return router;
}

test("links match their routes", () => {
  const router = named({ home: "/", pair: "/p/:id/:id2/", file: "/f/*path" });
  assert.equal(router.url("home"), "/");
  assert.equal(router.url("pair", { id: 0, id2: false, extra: null }), "/p/0/false");
  assert.equal(router.url("file", { path: "a b/c?.txt" }), "/f/a%20b/c%3F.txt");
  const params = { id: "a/b?c#$&", id2: "100% :id" };
  assert.deepEqual(router.match("GET", router.url("pair", params)), { handler, params });
});

test("what is missing throws", () => {
  const router = named({ book: "/books/:id" });
  assert.equal(router.url("book", { id: 1 }), "/books/1");
  for (const id of [undefined, null, ""]) assert.throws(() => router.url("book", { id }), Error);
  for (const name of ["other", "constructor"]) assert.throws(() => router.url(name), Error);
});

test("queries", () => {
  const router = named({ list: "/books" });
  assert.equal(router.url("list", {}, { q: "a b&", tag: ["x", null, 0], no: undefined, e: "" }), "/books?q=a+b%26&tag=x&tag=0&e=");
  assert.equal(router.url("list", {}, { tag: [], no: null }), "/books");
});

test("names are found through live mounts", () => {
  const [outer, middle, inner] = [createRouter(), createRouter(), createRouter()];
  outer.mount("/shops/:shop", middle);
  middle.mount("/stock", inner);
  inner.add("GET", "/:id", handler, { name: "item" });
  outer.mount("/later", named({ item: "/:id" }));
  assert.equal(outer.url("item", { shop: "a", id: 2 }), "/shops/a/stock/2");
  assert.equal(inner.url("item", { id: 2 }), "/2");
  assert.throws(() => outer.add("GET", "/x", handler, { name: "item" }), Error);
});

test("a name is used once, and is optional", () => {
  const router = named({ home: "/" });
  assert.throws(() => router.add("POST", "/x", handler, { name: "home" }), Error);
  assert.equal(router.match("POST", "/x"), null);
  router.add("GET", "/a", handler);
  router.add("GET", "/b", handler, {});
  assert.deepEqual(router.match("GET", "/b"), { handler, params: {} });
});
