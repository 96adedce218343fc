import { Router } from 'express';
import * as book from '../lib/book.js';
import { idOf, openForm, optional, quantity, readForm } from '../lib/form.js';
import * as format from '../lib/format.js';
import { askedDay, changed, found, fragmentsOf, pageQuery, Refusal } from '../lib/reply.js';

const router = Router();
const DAY = '/orders/:day';
const ORDER = `${DAY}/shops/:shop`;
const LINE = `${ORDER}/lines/:line`;

const askedRound = (query) => (book.ROUNDS.includes(query.round) ? query.round : '');

function listing(day, query) {
  const round = askedRound(query);
  return { day, round, orders: book.orders(day, round), open: book.isOpen(day) };
}

function freeShops(day, query) {
  const round = askedRound(query);
  return book.shops().filter((shop) => (!round || shop.round === round) && !book.order(day, shop.id));
}

function freeBakes({ order, line }) {
  const taken = order.lines.filter((other) => other.id !== line?.id).map((other) => other.bakeId);
  return book.bakes().filter((bake) => !taken.includes(bake.id));
}

function csvCell(value) {
  // A spreadsheet would run text that starts like a formula.
  const text = String(value).replace(/^[=+\-@]/, "'$&");
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function keepLine(req, res) {
  const { order, line } = res.locals;
  const bakes = freeBakes(res.locals);
  const form = readForm(req.body, { bakeId: idOf('a bake not yet on this order', bakes), quantity });
  if (form.firstWrong) return res.status(422).render('orders/_line-form', { form, bakes });
  changed(res, 'orders/_line-changed', { line: book.keepLine(order, line?.id, form.values), added: !line });
}

router.param('day', (req, res, next, text) => {
  const day = askedDay(text);
  if (!book.isOpen(day)) throw new Refusal(403, `orders for ${format.day(day)} can only be read`);
  Object.assign(res.locals, { day, open: true });
  next();
});

router.param('shop', (req, res, next, id) => {
  res.locals.order = found(book.order(res.locals.day, id), 'order');
  next();
});

router.param('line', (req, res, next, id) => {
  res.locals.line = found(res.locals.order.lines.find((line) => line.id === Number(id)), 'line');
  next();
});

router.get('/orders', (req, res) => res.render('orders/page', listing(askedDay(req.query.day), req.query)));

router.get('/orders.csv', (req, res) => {
  const day = askedDay(req.query.day);
  const rows = book.orders(day).flatMap(({ shop, lines, note }) =>
    lines.map((line) => [shop.name, shop.round, shop.terms, line.bake.name, line.quantity, note]),
  );
  const table = [['shop', 'round', 'terms', 'bake', 'quantity', 'note'], ...rows];
  res.attachment(`orders-${day}.csv`).send(table.map((row) => `${row.map(csvCell).join(',')}\r\n`).join(''));
});

router.get(`${DAY}/*rest`, fragmentsOf('/orders'));

router.get(`${DAY}/start`, (req, res) => res.render('orders/_start', { focus: true }));

router.get(`${DAY}/form`, (req, res) => {
  const shops = freeShops(res.locals.day, pageQuery(req));
  res.render('orders/_form', { form: openForm(), shops, bakes: book.bakes() });
});

router.post(DAY, (req, res) => {
  const { day } = res.locals;
  const shops = freeShops(day, pageQuery(req));
  const bakes = book.bakes();
  const form = readForm(req.body, {
    shopId: idOf('a shop with no order for this day', shops),
    bakeId: idOf('a bake', bakes),
    quantity,
  });
  if (form.firstWrong) return res.status(422).render('orders/_form', { form, shops, bakes });
  const { shopId, ...values } = form.values;
  book.keepLine({ day, shopId }, null, values);
  res.set('HX-Retarget', '#new-order');
  changed(res, 'orders/_changed', { order: book.order(day, shopId), ...listing(day, pageQuery(req)) });
});

router.get(`${ORDER}/lines/start`, (req, res) => res.render('orders/_line-start', { focus: true }));

router.get(`${ORDER}/lines/form`, (req, res) => {
  res.render('orders/_line-form', { form: openForm(), bakes: freeBakes(res.locals) });
});

router.post(`${ORDER}/lines`, keepLine);

router.get(LINE, (req, res) => res.render('orders/_line', { focus: true }));

router.get(`${LINE}/form`, (req, res) => {
  const { line } = res.locals;
  const form = openForm({ ...line, quantity: format.dozens(line.quantity) });
  res.render('orders/_line-form', { form, bakes: freeBakes(res.locals) });
});

router.post(LINE, keepLine);

router.delete(LINE, (req, res) => {
  const { day, order, line } = res.locals;
  book.strikeLine(order, line.id);
  if (book.order(day, order.shopId)) return changed(res, 'orders/_line-changed', { line: null });
  res.set('HX-Retarget', `#order-${order.shopId}`);
  changed(res, 'orders/_changed', { order: null, ...listing(day, pageQuery(req)) });
});

router.get(`${ORDER}/note`, (req, res) => res.render('orders/_note', { focus: true }));

router.get(`${ORDER}/note/form`, (req, res) => res.render('orders/_note-form', { form: openForm(res.locals.order) }));

router.post(`${ORDER}/note`, (req, res) => {
  const { order } = res.locals;
  const form = readForm(req.body, { note: optional(200) });
  if (form.firstWrong) return res.status(422).render('orders/_note-form', { form });
  book.keepNote(order, form.values.note);
  changed(res, 'orders/_note', { order: book.order(order.day, order.shopId), focus: true });
});

export default router;
