import { readFileSync, writeFileSync } from "node:fs";
import { parseLocale } from "./parse.js";

const root = new URL("../", import.meta.url);
const read = (path) => readFileSync(new URL(path, root), "utf8");
const config = JSON.parse(read("texts.config.json"));

const catalog = {};
for (const language of config.languages) {
  const file = `${config.source}/${language}.txt`;
  catalog[language] = parseLocale(read(file), file);
}

const lines = [
  "// Made by `npm run build`. Do not edit.",
  `export const fallback = ${JSON.stringify(config.fallback)};`,
  `export const catalog = ${JSON.stringify(catalog, null, 2)};`,
];
writeFileSync(new URL("src/catalog.js", root), `${lines.join("\n")}\n`);
