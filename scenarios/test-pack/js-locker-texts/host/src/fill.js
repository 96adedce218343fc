/** Puts values into the `{name}` places of a text. */
export function fill(text, values) {
  return text.replace(/\{(\w+)\}/g, (_, name) => {
    if (!Object.hasOwn(values, name)) throw new Error(`no value for {${name}}`);
    return values[name];
  });
}
