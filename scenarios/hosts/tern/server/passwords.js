import { scryptSync, timingSafeEqual } from 'node:crypto';

export function hashPassword(password, salt) {
  return { salt, hash: scryptSync(password, salt, 32).toString('hex') };
}

export function passwordMatches(password, { salt, hash }) {
  return timingSafeEqual(Buffer.from(hashPassword(password, salt).hash), Buffer.from(hash));
}
