const KINDS = { ":": "param", "*": "rest" };

export const segments = (path) => path.split("/").filter(Boolean);

export function parsePattern(pattern) {
  const parts = segments(pattern).map((segment) => {
    const kind = KINDS[segment[0]];
    return kind ? { kind, name: segment.slice(1) } : { kind: "text", text: segment };
  });
  if (parts.slice(0, -1).some((part) => part.kind === "rest")) throw new Error(`${pattern}: * must come last`);
  return parts;
}

/** The params, if the path fits the parts, and otherwise null. */
export function matchParts(parts, path) {
  const found = segments(path);
  const params = {};
  for (const [index, part] of parts.entries()) {
    if (index >= found.length) return null;
    if (part.kind === "rest") return { ...params, [part.name]: decodeURIComponent(found.slice(index).join("/")) };
    if (part.kind === "param") params[part.name] = decodeURIComponent(found[index]);
    else if (part.text !== found[index]) return null;
  }
  return found.length === parts.length ? params : null;
}
