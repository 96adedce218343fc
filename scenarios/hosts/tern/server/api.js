import { readJson, sendJson } from './http.js';
import { Problem } from './problem.js';
import { labelRoutes } from './routes/labels.js';
import { preferenceRoutes } from './routes/preferences.js';
import { sessionRoutes } from './routes/session.js';
import { taskRoutes } from './routes/tasks.js';
import { findAccount } from './sessions.js';

const routes = [...sessionRoutes, ...taskRoutes, ...labelRoutes, ...preferenceRoutes].map(
  (route) => ({ ...route, pattern: new RegExp(`^${route.path.replace(':id', '([^/]+)')}$`) }),
);

export async function handleApi(request, response, path) {
  try {
    const route = routes.find(
      ({ method, pattern }) => method === request.method && pattern.test(path),
    );
    if (!route) throw new Problem(404, 'not-found', 'Check the address and try again.');

    const account = findAccount(request);
    if (!account && !route.public) {
      throw new Problem(401, 'signed-out', 'Sign in again in a new tab, then try again.');
    }

    const [, id] = path.match(route.pattern);
    const body = ['POST', 'PATCH'].includes(request.method) ? await readJson(request) : undefined;
    const data = await route.handle({ request, response, account, id, body });
    sendJson(response, route.status ?? 200, { data });
  } catch (error) {
    const { status, code, message, field } = toProblem(error);
    sendJson(response, status, { problem: { code, message, field } });
  }
}

function toProblem(error) {
  if (error instanceof Problem) return error;
  console.error(error);
  return new Problem(500, 'server-error', 'Wait a moment and try again.');
}
