/** The messages in one exported file. */
export function parseLocale(text, file) {
  const messages = {};
  text.split("\n").forEach((line, index) => {
    if (line === "" || line.startsWith("#")) return;
    const [key, message] = line.split("=");
    if (message === undefined) throw new Error(`${file}:${index + 1}: expected key = text`);
    messages[key.replace(/ +$/, "")] = message.replace(/^ +| +$/g, "");
  });
  return messages;
}
