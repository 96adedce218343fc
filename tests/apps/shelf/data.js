// One small interface to the data, over each transport. Every call gives the whole collection.
import design from './design.js';

async function post(address, body) {
  const response = await fetch(address, { method: 'POST', body: JSON.stringify(body) });
  if (!response.ok) throw new Error('refused');
  return response.json();
}

async function rest(kind, action, thing) {
  if (action !== 'list') return post(`/api/${kind}/${action}`, thing);
  const response = await fetch(`/api/${kind}`);
  if (!response.ok) throw new Error('refused');
  return response.json();
}

const graphql = (kind, action, thing) =>
  post('/graphql', { query: `${action === 'list' ? 'query' : 'mutation'} { ${action}_${kind} { id name } }`, variables: thing });

// Everything goes to one address by POST, and nothing in the request says what only reads.
const rpc = (kind, action, thing) => post('/rpc', { method: `${action}_${kind}`, params: thing });

let connection;
const awaited = [];
async function socket(kind, action, thing) {
  connection ??= new Promise((resolve) => {
    const opened = new WebSocket(`ws://${location.host}/socket`);
    opened.onopen = () => resolve(opened);
    opened.onmessage = ({ data }) => awaited.shift().resolve(JSON.parse(data));
    opened.onclose = () => ((connection = null), awaited.splice(0).forEach(({ reject }) => reject()));
  });
  const opened = await connection;
  opened.send(JSON.stringify({ type: `${action}_${kind}`, thing }));
  return new Promise((resolve, reject) => awaited.push({ resolve, reject }));
}

function changed(things, action, thing) {
  if (action === 'add') return [...things, { ...thing, id: String(things.length + 1) }];
  if (action === 'remove') return things.filter(({ id }) => id !== thing.id);
  return things.map((each) => (each.id === thing.id ? thing : each));
}

const settled = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
async function indexed(kind, action, thing) {
  const opening = indexedDB.open('shelf');
  opening.onupgradeneeded = () => opening.result.createObjectStore('things');
  const store = (await settled(opening)).transaction('things', 'readwrite').objectStore('things');
  const things = (await settled(store.get(kind))) ?? [];
  if (action === 'list') return things;
  await settled(store.put(changed(things, action, thing), kind));
  return changed(things, action, thing);
}

const kept = (read, write) => async (kind, action, thing) => {
  if (action !== 'list') write(JSON.stringify(changed(JSON.parse(read() || '[]'), action, thing)));
  return JSON.parse(read() || '[]');
};
const local = kept(() => localStorage.lists, (text) => (localStorage.lists = text));
const cookie = kept(() => decodeURIComponent(document.cookie.slice(6)), (text) => (document.cookie = `lists=${encodeURIComponent(text)}`));

const inBrowser = { indexed, local, cookie }[design.data];
export default (kind, action, thing) =>
  (inBrowser ? (kind === 'lists' ? inBrowser : rest) : { graphql, rpc, socket }[design.data] ?? rest)(kind, action, thing);
