import { Router } from 'express';
import { openForm, readForm, words } from '../lib/form.js';
import { endSession, findBaker, requireSession, startSession } from '../lib/session.js';

const router = Router();

router.get('/in', (req, res) => {
  if (res.locals.session) return res.redirect('/');
  res.render('in/page', { form: openForm() });
});

router.post('/in', (req, res) => {
  const form = readForm(req.body, { name: words('a name', 60), passphrase: words('a passphrase', 200) });
  const baker = !form.firstWrong && findBaker(form.values.name, form.typed.passphrase);
  const inPlace = req.get('HX-Request');
  if (baker) {
    startSession(res, baker);
    return inPlace ? res.set('HX-Redirect', '/').end() : res.redirect(303, '/');
  }
  if (!form.firstWrong) {
    form.errors.passphrase = 'needs the passphrase that goes with this name';
    form.firstWrong = 'passphrase';
  }
  form.typed.passphrase = '';
  res.status(422).render(inPlace ? 'in/_form' : 'in/page', { form });
});

router.post('/out', (req, res) => {
  endSession(req, res);
  res.set('HX-Redirect', '/in').end();
});

// WCAG 2.1.4 asks that one-key shortcuts can be turned off: speech input sets them off by accident.
router.post('/digits', requireSession, (req, res) => {
  res.locals.session.digits = req.body.digits === 'yes';
  res.sendStatus(204);
});

export default router;
