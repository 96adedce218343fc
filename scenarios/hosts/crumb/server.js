import { fileURLToPath } from 'node:url';
import express from 'express';
import nunjucks from 'nunjucks';
import * as book from './lib/book.js';
import { filters } from './lib/format.js';
import { nav } from './lib/nav.js';
import { Refusal } from './lib/reply.js';
import { readSession, requireSession } from './lib/session.js';
import bakes from './routes/bakes.js';
import signIn from './routes/in.js';
import orders from './routes/orders.js';
import sheet from './routes/sheet.js';
import shops from './routes/shops.js';
import slate from './routes/slate.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const app = express();

const views = nunjucks.configure(here('views'), { express: app, trimBlocks: true, lstripBlocks: true });
for (const [name, filter] of Object.entries(filters)) views.addFilter(name, filter);
app.set('view engine', 'njk');
app.disable('x-powered-by');
Object.assign(app.locals, { nav, FAMILIES: book.FAMILIES, ROUNDS: book.ROUNDS, TERMS: book.TERMS });

app.use(express.static(here('public')));
app.use('/htmx', express.static(here('node_modules/htmx.org/dist')));
app.use(readSession, express.urlencoded(), (req, res, next) => {
  req.body ??= {};
  res.set({ 'Cache-Control': 'no-store', 'X-Content-Type-Options': 'nosniff', 'X-Frame-Options': 'DENY' });
  Object.assign(res.locals, { path: req.path, today: book.read().today, slate: book.slate() });
  next();
});

app.use(signIn);
app.use(requireSession, sheet, orders, shops, bakes, slate);

app.use(() => {
  throw new Refusal(404, 'no such page');
});

app.use((error, req, res, _next) => {
  const status = error.status ?? 500;
  if (status >= 500) console.error(error);
  const fallback = status >= 500 ? 'something went wrong in crumb' : 'crumb could not read that request';
  const message = error instanceof Refusal ? error.message : fallback;
  res.status(status);
  if (req.get('HX-Request')) res.type('text').send(message);
  else res.render('trouble', { status, message });
});

const server = app.listen(process.env.PORT || 4500, '127.0.0.1', (error) => {
  if (error) throw error;
  console.log(`crumb is at http://127.0.0.1:${server.address().port}`);
});
