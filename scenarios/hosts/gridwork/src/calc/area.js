import { entriesIn, heightOf, onGrid, positionsIn, widthOf } from '../address.js';
import { VALUE } from '../errors.js';

/** A block of cells as a function sees it. A cell is evaluated only when its value is asked for. */
export class Area {
  constructor(context, sheet, rect) {
    this.context = context;
    this.sheet = sheet;
    this.rect = rect;
    this.height = heightOf(rect);
    this.width = widthOf(rect);
  }

  /** One value, counting from the area's top left corner. */
  at(row, col) {
    return this.context.readCell(this.sheet, this.rect.top + row, this.rect.left + col);
  }

  /** A block of any size, placed from the area's top left corner. Null if it leaves the grid. */
  block(row, col, height, width) {
    const top = this.rect.top + row;
    const left = this.rect.left + col;
    const rect = { top, left, bottom: top + height - 1, right: left + width - 1 };
    return onGrid(top, left) && onGrid(rect.bottom, rect.right) ? new Area(this.context, this.sheet, rect) : null;
  }

  /** The values of the cells that hold something, row by row. */
  *filled() {
    this.context.useRange(this.sheet, this.rect);
    for (const { row, col } of entriesIn(this.sheet.cells, this.rect)) yield this.context.valueAt(this.sheet, row, col);
  }

  /** [value, row, col] for every cell, blank or not, row by row. */
  *entries() {
    this.context.useRange(this.sheet, this.rect);
    for (const { row, col } of positionsIn(this.rect)) {
      yield [this.context.valueAt(this.sheet, row, col), row - this.rect.top, col - this.rect.left];
    }
  }
}

/** A single value from what an expression gave. */
export function scalar(operand) {
  if (!(operand instanceof Area)) return operand;
  return operand.height === 1 && operand.width === 1 ? operand.at(0, 0) : VALUE;
}
