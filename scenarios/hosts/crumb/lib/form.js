import * as format from './format.js';

// A rule turns typed text into { value }, or into { needs } with the rest of the message for under the field.

export const words = (what, most) => (text) => {
  if (!text) return { needs: what };
  return optional(most)(text);
};

export const optional = (most) => (text) =>
  text.length > most ? { needs: `${most} characters or fewer` } : { value: text };

export const uniqueName = (others) => (text) => {
  const taken = others.some((other) => other.name.toLowerCase() === text.toLowerCase());
  return taken ? { needs: 'a name not yet in the book' } : words('a name', 60)(text);
};

export const oneOf = (what, options) => (text) => (options.includes(text) ? { value: text } : { needs: what });

export const idOf = (what, things) => (text) =>
  things.some((thing) => String(thing.id) === text) ? { value: Number(text) } : { needs: what };

export const ticked = (text) => ({ value: text === 'yes' });

export const phone = (text) => {
  const value = format.parsePhone(text);
  return value ? { value } : { needs: 'a phone number of 6 to 15 digits' };
};

const figure = (what, parse, print, most) => (text) => {
  const value = parse(text);
  if (value === null) return { needs: what };
  return value >= 1 && value <= most ? { value } : { needs: `${what} from ${print(1)} to ${print(most)}` };
};

export const quantity = figure('a number', format.parseDozens, format.dozens, 1200);
export const price = figure('a price', format.parseMoney, format.money, 50000);
export const weight = figure('a weight in grams', format.parseWeight, format.weight, 10000);

export function readForm(body, rules) {
  const form = { typed: {}, values: {}, errors: {}, firstWrong: null };
  for (const [name, rule] of Object.entries(rules)) {
    form.typed[name] = typeof body[name] === 'string' ? body[name] : '';
    const { value, needs } = rule(form.typed[name].replace(/\s+/g, ' ').trim());
    if (needs) {
      form.errors[name] = `needs ${needs}`;
      form.firstWrong ??= name;
    } else {
      form.values[name] = value;
    }
  }
  return form;
}

export const openForm = (typed = {}) => ({ typed, errors: {}, firstWrong: null });
