import { db } from '../db.js';
import { passwordMatches } from '../passwords.js';
import { Problem } from '../problem.js';
import { endSession, startSession } from '../sessions.js';
import { invalid, text } from '../validate.js';

export const sessionRoutes = [
  { method: 'GET', path: '/api/session', public: true, handle: showSession },
  { method: 'POST', path: '/api/session', public: true, handle: signIn },
  { method: 'DELETE', path: '/api/session', public: true, handle: signOut },
];

function showSession({ account }) {
  return account ? describe(account) : null;
}

function signIn({ body, response }) {
  const email = text(body, 'email', { max: 254 }).toLowerCase();
  if (typeof body.password !== 'string' || !body.password) {
    throw invalid('password', 'Enter the password.');
  }

  const account = db.accounts.find((candidate) => candidate.email === email);
  // Hash even for an unknown email, so timing does not reveal who has an account.
  const matches = passwordMatches(body.password, (account ?? db.accounts[0]).password);
  if (!account || !matches) {
    throw new Problem(401, 'wrong-credentials', 'Check your email and password and try again.');
  }

  startSession(response, account);
  return describe(account);
}

function signOut({ request, response }) {
  endSession(request, response);
  return null;
}

function describe(account) {
  return {
    account: { ...toMember(account), email: account.email, preferences: account.preferences },
    workspace: { ...db.workspace, members: db.accounts.map(toMember) },
  };
}

function toMember({ id, name, colour }) {
  return { id, name, colour };
}
