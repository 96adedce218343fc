import { Problem } from './problem.js';

const MAX_BODY_BYTES = 64 * 1024;

export function sendJson(response, status, payload) {
  response.writeHead(status, {
    'Content-Type': 'application/json; charset=utf-8',
    'Cache-Control': 'no-store',
  });
  response.end(JSON.stringify(payload));
}

export async function readJson(request) {
  // A form on another site cannot send this type, so requiring it stops forged requests.
  if (!request.headers['content-type']?.startsWith('application/json')) {
    throw new Problem(415, 'unsupported-type', 'Send the request as JSON.');
  }

  const chunks = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  if (size > MAX_BODY_BYTES) throw new Problem(413, 'too-large', 'Shorten the text and try again.');

  const body = parse(Buffer.concat(chunks).toString());
  if (body === null || typeof body !== 'object' || Array.isArray(body)) {
    throw new Problem(400, 'malformed', 'Send a JSON object.');
  }
  return body;
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
