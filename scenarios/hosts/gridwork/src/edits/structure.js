// Inserting and deleting rows and columns. An axis is 'row' or 'col'.

import { MAX_COLS, MAX_ROWS, WHOLE_SHEET, entriesIn } from '../address.js';
import { EditError } from '../errors.js';
import { BROKEN } from '../formula/ast.js';
import { LAYERS, requireUnlocked } from '../model.js';
import { rewriteRefsTo } from './rewrite.js';

const LIMITS = { row: MAX_ROWS, col: MAX_COLS };

/** mapSpan(first, last) gives the new ends of a run of lines, or null if all of it is gone. */
function reshape(model, sheet, axis, at, mapSpan) {
  rewriteRefsTo(model, sheet, (ref) => {
    const [first, last] = [ref.from[axis], (ref.to ?? ref.from)[axis]];
    const span = mapSpan(first, last);
    if (!span) return BROKEN;
    if (span[0] === first && span[1] === last) return ref;
    return { ...ref, from: { ...ref.from, [axis]: span[0] }, to: ref.to && { ...ref.to, [axis]: span[1] } };
  });

  for (const layer of LAYERS) {
    const moving = entriesIn(sheet[layer], WHOLE_SHEET).filter((entry) => entry[axis] >= at);
    for (const { row, col } of moving) model.put(sheet, layer, row, col, undefined);
    for (const entry of moving) {
      const span = mapSpan(entry[axis], entry[axis]);
      if (!span) continue;
      const { row, col } = { ...entry, [axis]: span[0] };
      model.put(sheet, layer, row, col, entry.item);
    }
  }
}

function requireRun(sheet, axis, at, count) {
  requireUnlocked(sheet);
  if (!Number.isInteger(at) || !Number.isInteger(count) || at < 0 || count < 1 || at + count > LIMITS[axis]) {
    throw new EditError('no such rows or columns');
  }
}

export function insertLines(model, sheet, axis, at, count) {
  requireRun(sheet, axis, at, count);
  const limit = LIMITS[axis];
  const shift = (line) => (line >= at ? line + count : line);
  if (LAYERS.some((layer) => entriesIn(sheet[layer], WHOLE_SHEET).some((entry) => shift(entry[axis]) >= limit))) {
    throw new EditError('that would push cells off the sheet');
  }
  reshape(model, sheet, axis, at, (first, last) =>
    shift(first) < limit ? [shift(first), Math.min(shift(last), limit - 1)] : null,
  );
}

export function deleteLines(model, sheet, axis, at, count) {
  requireRun(sheet, axis, at, count);
  reshape(model, sheet, axis, at, (first, last) => {
    const start = first < at ? first : Math.max(at, first - count);
    const end = last < at ? last : Math.max(at - 1, last - count);
    return start <= end ? [start, end] : null;
  });
}
