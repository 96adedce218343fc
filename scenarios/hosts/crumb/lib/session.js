import { randomBytes, scryptSync, timingSafeEqual } from 'node:crypto';
import * as book from './book.js';
import { Refusal } from './reply.js';

const COOKIE = 'crumb';
const LIFE = 30 * 24 * 60 * 60 * 1000;
const sessions = new Map();

const tokenOf = (req) => new RegExp(`(?:^|; )${COOKIE}=(\\w+)`).exec(req.get('Cookie') ?? '')?.[1];

export function findBaker(name, passphrase) {
  const baker = book.read().bakers.find((each) => each.name === name.toLowerCase());
  // An unknown name is hashed too, so that the wait does not tell which names exist.
  const hash = scryptSync(passphrase, baker?.salt ?? '', 32);
  return baker && timingSafeEqual(hash, Buffer.from(baker.hash, 'hex')) ? baker : null;
}

export function startSession(res, baker) {
  const token = randomBytes(24).toString('hex');
  sessions.set(token, { name: baker.name, digits: true, ends: Date.now() + LIFE });
  res.cookie(COOKIE, token, { httpOnly: true, sameSite: 'lax', maxAge: LIFE });
}

export function endSession(req, res) {
  sessions.delete(tokenOf(req));
  res.clearCookie(COOKIE);
}

export function readSession(req, res, next) {
  const session = sessions.get(tokenOf(req));
  if (session?.ends > Date.now()) res.locals.session = session;
  next();
}

export function requireSession(req, res, next) {
  if (res.locals.session) return next();
  // A redirect would put the sign-in page where the row was, and lose what was typed.
  if (req.get('HX-Request')) throw new Refusal(401, 'signed out, load the page again to sign in');
  res.redirect('/in');
}
