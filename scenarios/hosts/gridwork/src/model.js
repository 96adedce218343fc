import { keyOf } from './address.js';
import { EditError } from './errors.js';
import { History } from './history.js';

/** Sheet names and defined names are compared in this form. */
export const fold = (name) => name.toUpperCase();

/** The maps of a sheet that are keyed by cell. */
export const LAYERS = ['cells', 'formats', 'notes'];

export class Sheet {
  cells = new Map();
  formats = new Map();
  notes = new Map();
  /** Formulas by label. */
  checks = new Map();
  locked = false;

  constructor(id, name) {
    this.id = id;
    this.name = name;
  }
}

function store(map, key, item) {
  if (item === undefined) map.delete(key);
  else map.set(key, item);
}

/** The workbook's data. Every change goes through a method here, which records it and tells the observer. */
export class Model {
  sheets = [];
  /** { name, formula } by folded name. */
  names = new Map();
  history = new History();
  observer = null;
  #lastId = 0;

  newSheet(name) {
    return new Sheet(++this.#lastId, name);
  }

  findSheet(name) {
    return this.sheets.find((sheet) => fold(sheet.name) === fold(name));
  }

  requireSheet(name) {
    const sheet = typeof name === 'string' ? this.findSheet(name) : undefined;
    if (!sheet) throw new EditError(`no sheet named ${name}`);
    return sheet;
  }

  /** The sheet that a ref in a formula on `home` points to, if it exists. */
  sheetOf(ref, home) {
    return ref.sheet === null ? home : this.findSheet(ref.sheet);
  }

  findName(name) {
    return this.names.get(fold(name));
  }

  #change(before, after, write) {
    if (before === after) return;
    write(after);
    this.history.record({ before, after, write });
  }

  /** Sets one cell of one layer; undefined empties it. */
  put(sheet, layer, row, col, item) {
    const key = keyOf(row, col);
    this.#change(sheet[layer].get(key), item, (value) => {
      store(sheet[layer], key, value);
      if (layer === 'cells') this.observer.cellChanged(sheet, row, col);
    });
  }

  setName(name, definition) {
    this.#change(this.findName(name), definition, (value) => {
      store(this.names, fold(name), value);
      this.observer.nameChanged(name);
    });
  }

  setCheck(sheet, label, formula) {
    this.#change(sheet.checks.get(label), formula, (value) => store(sheet.checks, label, value));
  }

  setLocked(sheet, locked) {
    this.#change(sheet.locked, locked, (value) => {
      sheet.locked = value;
    });
  }

  setTitle(sheet, name) {
    this.#change(sheet.name, name, (value) => {
      this.observer.sheetChanged(sheet.name);
      sheet.name = value;
      this.observer.sheetChanged(value);
    });
  }

  setSheets(sheets) {
    this.#change(this.sheets, sheets, (value) => {
      const previous = this.sheets;
      this.sheets = value;
      for (const sheet of previous) if (!value.includes(sheet)) this.observer.sheetRemoved(sheet);
      for (const sheet of value) if (!previous.includes(sheet)) this.observer.sheetChanged(sheet.name);
    });
  }
}

export function requireUnlocked(sheet) {
  if (sheet.locked) throw new EditError(`${sheet.name} is locked`);
}
