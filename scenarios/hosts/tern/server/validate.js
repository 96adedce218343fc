import { Problem } from './problem.js';

export function invalid(field, message) {
  return new Problem(422, 'invalid', message, field);
}

export function text(body, field, { max, optional = false }) {
  const value = body[field] ?? '';
  if (typeof value !== 'string') throw invalid(field, `Enter the ${field} as text.`);

  const trimmed = value.trim();
  if (!trimmed && !optional) throw invalid(field, `Enter the ${field}.`);
  if (trimmed.length > max)
    throw invalid(field, `Keep the ${field} to ${max} characters or fewer.`);
  return trimmed;
}

export function oneOf(body, field, allowed, message) {
  if (!allowed.includes(body[field])) throw invalid(field, message);
  return body[field];
}

export function someOf(body, field, allowed, message) {
  const values = body[field];
  if (!Array.isArray(values) || !values.every((value) => allowed.includes(value))) {
    throw invalid(field, message);
  }
  return [...new Set(values)];
}

export function optionalDate(body, field) {
  const value = body[field];
  if (value === null) return null;

  // The round trip catches days such as 31 February, which Date rolls into March.
  const isDate =
    typeof value === 'string' &&
    /^\d{4}-\d\d-\d\d$/.test(value) &&
    new Date(value).toJSON()?.startsWith(value);
  if (!isDate) throw invalid(field, 'Enter a real date, or leave it empty.');
  return value;
}

export function existing(items, id, noun) {
  const item = items.find((candidate) => candidate.id === id);
  if (!item) throw new Problem(404, 'not-found', `The ${noun} no longer exists. Reload the page.`);
  return item;
}
