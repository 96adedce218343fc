import { Router } from 'express';
import * as book from '../lib/book.js';

const router = Router();

router.post('/take-back/:number', (req, res) => {
  const trouble = book.takeBack(Number(req.params.number)) ? '' : 'not taken back · the book has changed since';
  res.set('HX-Trigger', 'stale').render('slate/_slate', { slate: book.slate(), trouble });
});

export default router;
