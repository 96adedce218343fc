import { message } from "../src/message.js";

const [language, key, ...pairs] = process.argv.slice(2);
if (!key) {
  console.error("usage: node bin/preview.js LANGUAGE KEY [NAME=VALUE...]");
  process.exit(2);
}
console.log(message(language, key, Object.fromEntries(pairs.map((pair) => pair.split("=")))));
