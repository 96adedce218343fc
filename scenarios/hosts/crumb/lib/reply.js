import * as book from './book.js';
import { isDay } from './days.js';

// An error whose message is written for the baker, and may be shown.
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export function found(thing, noun) {
  if (!thing) throw new Refusal(404, `that ${noun} is not in the book`);
  return thing;
}

export function askedDay(text) {
  if (text === undefined) return book.read().today;
  if (!isDay(text)) throw new Refusal(404, 'no such day');
  return text;
}

// A fragment's address opened by hand would show a bare row, so it leads to the page that holds the row.
export const fragmentsOf = (page) => (req, res, next) =>
  req.method === 'GET' && !req.get('HX-Request') ? res.redirect(page) : next();

// The search or filter of the page that a fragment is going into.
export const pageQuery = (req) => Object.fromEntries(new URLSearchParams(req.get('HX-Current-URL')?.split('?')[1]));

export function changed(res, fragment, locals) {
  res.render('slate/_changed', { ...locals, fragment: `${fragment}.njk`, slate: book.slate() });
}
