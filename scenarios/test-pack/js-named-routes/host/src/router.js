import { matchParts, parsePattern } from "./pattern.js";

export function createRouter() {
  const entries = [];

  function add(method, pattern, handler) {
    entries.push({ method: method.toUpperCase(), parts: parsePattern(pattern), handler });
  }

  function mount(prefix, inner) {
    entries.push({ parts: parsePattern(prefix), inner });
  }

  function routes() {
    return entries.flatMap((entry) =>
      entry.inner
        ? entry.inner.routes().map(({ method, parts, handler }) => ({ method, parts: [...entry.parts, ...parts], handler }))
        : [entry],
    );
  }

  function match(method, address) {
    const [path] = address.split("?");
    for (const route of routes()) {
      const params = route.method === method.toUpperCase() && matchParts(route.parts, path);
      if (params) return { handler: route.handler, params };
    }
    return null;
  }

  return { add, mount, routes, match };
}
