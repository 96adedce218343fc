import { Router } from 'express';
import * as book from '../lib/book.js';
import { oneOf, openForm, phone, readForm, ticked, uniqueName, words } from '../lib/form.js';
import * as format from '../lib/format.js';
import { changed, found, fragmentsOf, pageQuery } from '../lib/reply.js';

const router = Router();

// So that "cafe" finds Café, and a phone number is found with or without its spaces.
const plain = (text) => text.normalize('NFD').replace(/[\p{M}\s'’]/gu, '').toLowerCase();

function search(query) {
  const q = String(query.q ?? '').trim();
  const matches = (shop) =>
    [shop.name, shop.contact, shop.phone, shop.round, shop.terms].some((text) => plain(text).includes(plain(q)));
  return { q, shops: book.shops().filter(matches) };
}

function keep(req, res) {
  const id = res.locals.shop?.id;
  const form = readForm(req.body, {
    name: uniqueName(book.shops().filter((other) => other.id !== id)),
    contact: words('a contact', 60),
    phone,
    round: oneOf('a round', book.ROUNDS),
    terms: oneOf('terms', book.TERMS),
    swap: ticked,
  });
  if (form.firstWrong) return res.status(422).render('shops/_form', { form });
  const shop = book.keepShop(id, form.values);
  // The kept row stays in sight even if the search would miss it, so the list is not empty.
  changed(res, 'shops/_changed', { shop, added: !id, shops: [shop] });
}

router.param('shop', (req, res, next, id) => {
  res.locals.shop = found(book.shop(id), 'shop');
  next();
});

router.get('/shops', (req, res) => res.render('shops/page', search(req.query)));
router.post('/shops', keep);

router.get('/shops/start', fragmentsOf('/shops'), (req, res) => res.render('shops/_start', { focus: true }));
router.get('/shops/form', fragmentsOf('/shops'), (req, res) => res.render('shops/_form', { form: openForm() }));
router.get('/shops/:shop', fragmentsOf('/shops'), (req, res) => res.render('shops/_row', { focus: true }));

router.get('/shops/:shop/form', fragmentsOf('/shops'), (req, res) => {
  const { shop } = res.locals;
  res.render('shops/_form', { form: openForm({ ...shop, phone: format.phone(shop.phone) }) });
});

router.post('/shops/:shop', keep);

router.delete('/shops/:shop', (req, res) => {
  book.strikeShop(res.locals.shop.id);
  changed(res, 'shops/_changed', { shop: null, ...search(pageQuery(req)) });
});

export default router;
