import { Router } from 'express';
import * as book from '../lib/book.js';
import { oneOf, openForm, price, readForm, uniqueName, weight } from '../lib/form.js';
import * as format from '../lib/format.js';
import { changed, found, fragmentsOf } from '../lib/reply.js';

const router = Router();

function keep(req, res) {
  const id = res.locals.bake?.id;
  const form = readForm(req.body, {
    name: uniqueName(book.bakes().filter((other) => other.id !== id)),
    weight,
    price,
    family: oneOf('a family', book.FAMILIES),
  });
  if (form.firstWrong) return res.status(422).render('bakes/_form', { form });
  const bake = book.keepBake(id, form.values);
  changed(res, 'bakes/_changed', { bake, added: !id, bakes: book.bakes() });
}

router.param('bake', (req, res, next, id) => {
  res.locals.bake = found(book.bake(id), 'bake');
  next();
});

router.get('/bakes', (req, res) => res.render('bakes/page', { bakes: book.bakes() }));
router.post('/bakes', keep);

router.get('/bakes/start', fragmentsOf('/bakes'), (req, res) => res.render('bakes/_start', { focus: true }));
router.get('/bakes/form', fragmentsOf('/bakes'), (req, res) => res.render('bakes/_form', { form: openForm() }));
router.get('/bakes/:bake', fragmentsOf('/bakes'), (req, res) => res.render('bakes/_row', { focus: true }));

router.get('/bakes/:bake/form', fragmentsOf('/bakes'), (req, res) => {
  const { bake } = res.locals;
  const form = openForm({ ...bake, weight: format.weight(bake.weight), price: format.money(bake.price) });
  res.render('bakes/_form', { form });
});

router.post('/bakes/:bake', keep);

router.delete('/bakes/:bake', (req, res) => {
  book.strikeBake(res.locals.bake.id);
  changed(res, 'bakes/_changed', { bake: null, bakes: book.bakes() });
});

export default router;
