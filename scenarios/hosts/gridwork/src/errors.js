/** Base class of everything the engine throws on purpose. */
export class GridError extends Error {
  get name() {
    return this.constructor.name;
  }
}

/** A formula that does not parse. */
export class FormulaError extends GridError {}

/** A request that cannot be carried out. The workbook is as it was. */
export class EditError extends GridError {}

/** A file that cannot be read. */
export class FileError extends GridError {}

/** An error value such as #DIV/0!. There is one instance for each code, so === compares them. */
export class CellError {
  constructor(code) {
    this.code = code;
    Object.freeze(this);
  }

  toString() {
    return this.code;
  }
}

export const DIV0 = new CellError('#DIV/0!');
export const VALUE = new CellError('#VALUE!');
export const REF = new CellError('#REF!');
export const NAME = new CellError('#NAME?');
export const NUM = new CellError('#NUM!');
export const NA = new CellError('#N/A');
export const CYCLE = new CellError('#CYCLE!');

export const ERRORS = new Map([DIV0, VALUE, REF, NAME, NUM, NA, CYCLE].map((error) => [error.code, error]));

export const isError = (value) => value instanceof CellError;

/** Thrown through a formula that has met a cycle, so that no function can catch the error value. */
export class CycleSignal {}
