import { createHash, randomBytes } from 'node:crypto';
import { change, db } from './db.js';

const COOKIE = 'tern_session';
const COOKIE_PATTERN = new RegExp(`(?:^|;\\s*)${COOKIE}=([^;]+)`);
const LIFETIME_SECONDS = 30 * 24 * 60 * 60;

export function findAccount(request) {
  const digest = readDigest(request);
  const session = db.sessions.find((item) => item.digest === digest && isLive(item));
  return db.accounts.find(({ id }) => id === session?.accountId);
}

export function startSession(response, account) {
  const token = randomBytes(32).toString('hex');
  const session = {
    digest: toDigest(token),
    accountId: account.id,
    expiresAt: Date.now() + LIFETIME_SECONDS * 1000,
  };
  change((draft) => {
    draft.sessions = [...draft.sessions.filter(isLive), session];
  });
  setCookie(response, token, LIFETIME_SECONDS);
}

export function endSession(request, response) {
  const digest = readDigest(request);
  change((draft) => {
    draft.sessions = draft.sessions.filter((session) => session.digest !== digest);
  });
  setCookie(response, '', 0);
}

function isLive(session) {
  return session.expiresAt > Date.now();
}

// Only digests are stored, so a copy of the data file cannot sign anyone in.
function toDigest(token) {
  return createHash('sha256').update(token).digest('hex');
}

function readDigest(request) {
  return toDigest(request.headers.cookie?.match(COOKIE_PATTERN)?.[1] ?? '');
}

function setCookie(response, token, maxAge) {
  response.setHeader(
    'Set-Cookie',
    `${COOKIE}=${token}; Path=/; HttpOnly; SameSite=Lax; Max-Age=${maxAge}`,
  );
}
