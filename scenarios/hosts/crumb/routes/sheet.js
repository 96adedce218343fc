import { Router } from 'express';
import * as book from '../lib/book.js';
import { askedDay } from '../lib/reply.js';

const router = Router();

router.get('/', (req, res) => {
  const day = askedDay(req.query.day);
  res.render('sheet/page', { day, rows: book.sheet(day) });
});

export default router;
