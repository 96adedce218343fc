import { readFile } from 'node:fs/promises';
import { extname, join, normalize } from 'node:path';
import { fileURLToPath } from 'node:url';

const DIST = fileURLToPath(new URL('../dist', import.meta.url));

const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
};

export async function serveStatic(request, response, path) {
  if (!['GET', 'HEAD'].includes(request.method)) {
    response.writeHead(405, { Allow: 'GET, HEAD' }).end();
    return;
  }

  const file = (await load(path)) ?? (await load('/index.html'));
  if (!file) {
    response.writeHead(503, { 'Content-Type': 'text/plain; charset=utf-8' });
    response.end('Couldn’t find the app. Run “npm run build” and try again.');
    return;
  }

  response.writeHead(200, file.headers).end(file.content);
}

async function load(path) {
  // Normalising from the root drops any “..”, so the file is always inside dist.
  const content = await readFile(join(DIST, normalize(`/${path}`))).catch(() => null);
  if (!content) return null;

  const headers = {
    'Content-Type': TYPES[extname(path)] ?? 'application/octet-stream',
    // Vite fingerprints asset names, so a cached copy is never stale.
    'Cache-Control': path.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-cache',
  };
  return { content, headers };
}
