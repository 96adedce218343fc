import { createServer } from 'node:http';
import { handleApi } from './api.js';
import { serveStatic } from './static.js';

const HOST = '127.0.0.1';
const PORT = Number(process.env.PORT || 4300);

const server = createServer((request, response) => {
  const [path] = request.url.split('?');
  const handle = path === '/api' || path.startsWith('/api/') ? handleApi : serveStatic;

  response.setHeader('X-Content-Type-Options', 'nosniff');
  handle(request, response, path);
});

server.listen(PORT, HOST, () => {
  console.log(`Tern is running at http://${HOST}:${server.address().port}`);
});
