import { catalog, fallback } from "./catalog.js";
import { fill } from "./Fill.js";

export function message(language, key, values = {}) {
  const text = catalog[language]?.[key] ?? catalog[fallback][key];
  if (text === undefined) throw new Error(`no such message: ${key}`);
  return fill(text, values);
}
