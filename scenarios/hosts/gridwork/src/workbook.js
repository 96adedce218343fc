import { columnIndex, keyOf, positionsIn, rectOf } from './address.js';
import { failedChecks, inputsOf } from './audit.js';
import { Calculator } from './calc/calculator.js';
import { inputOf, parseFormula, parseInput } from './content.js';
import { clearLayers, copyBlock } from './edits/blocks.js';
import { defineName, listNames, removeName, renameName } from './edits/names.js';
import { addSheet, duplicateSheet, removeSheet, renameSheet } from './edits/sheets.js';
import { deleteLines, insertLines } from './edits/structure.js';
import { EditError, FormulaError } from './errors.js';
import { parse } from './formula/parser.js';
import { BUILTINS } from './functions/index.js';
import { exportCsv, importCsv } from './io/csv.js';
import { display, requireFormat } from './io/display.js';
import { readFile, writeFile } from './io/file.js';
import { Model, requireUnlocked } from './model.js';

const columnOf = (letters) => (/^[A-Z]{1,3}$/i.test(letters) ? columnIndex(letters) : NaN);

/** The public interface. Addresses are written as in formulas; one without a sheet is on the first sheet. */
export class Workbook {
  #model = new Model();
  #calculator = new Calculator(this.#model);

  constructor(sheetNames = ['Sheet1']) {
    this.#model.observer = this.#calculator;
    for (const name of sheetNames) addSheet(this.#model, name);
  }

  static parse(text) {
    const workbook = new Workbook([]);
    readFile(workbook.#model, workbook.#calculator, text);
    return workbook;
  }

  serialize() {
    return writeFile(this.#model, this.#calculator);
  }

  #place(address) {
    let ref;
    try {
      ref = parse(String(address));
    } catch (error) {
      if (!(error instanceof FormulaError)) throw error;
    }
    if (ref?.type !== 'ref') throw new EditError(`${address} is not an address`);
    const sheet = ref.sheet === null ? this.#model.sheets[0] : this.#sheet(ref.sheet);
    return { sheet, rect: rectOf(ref) };
  }

  #cell(address) {
    const { sheet, rect } = this.#place(address);
    if (rect.top !== rect.bottom || rect.left !== rect.right) throw new EditError(`${address} is not a single cell`);
    return { sheet, row: rect.top, col: rect.left };
  }

  #sheet(name) {
    return this.#model.requireSheet(name);
  }

  #item(layer, address) {
    const { sheet, row, col } = this.#cell(address);
    return sheet[layer].get(keyOf(row, col));
  }

  #put(layer, address, item) {
    const { sheet, row, col } = this.#cell(address);
    requireUnlocked(sheet);
    this.#edit((model) => model.put(sheet, layer, row, col, item));
  }

  #edit(action) {
    this.transaction(() => action(this.#model));
  }

  // Reading

  get(address) {
    const { sheet, row, col } = this.#cell(address);
    return this.#calculator.value(sheet, row, col);
  }

  input(address) {
    return inputOf(this.#item('cells', address));
  }

  display(address) {
    return display(this.get(address), this.format(address));
  }

  format(address) {
    return this.#item('formats', address) ?? null;
  }

  note(address) {
    return this.#item('notes', address) ?? null;
  }

  sheets() {
    return this.#model.sheets.map((sheet) => sheet.name);
  }

  inputsOf(address) {
    return inputsOf(this.#model, this.#cell(address));
  }

  toCsv(sheet, where) {
    return exportCsv(this.#calculator, this.#sheet(sheet), where);
  }

  get stats() {
    return { ...this.#calculator.stats };
  }

  // Cells

  set(address, input) {
    this.#put('cells', address, parseInput(input));
  }

  setNote(address, text) {
    this.#put('notes', address, text ? String(text) : undefined);
  }

  setFormat(range, format) {
    const { sheet, rect } = this.#place(range);
    requireUnlocked(sheet);
    if (format !== null) requireFormat(format);
    this.#edit((model) => {
      for (const { row, col } of positionsIn(rect)) model.put(sheet, 'formats', row, col, format ?? undefined);
    });
  }

  clear(range) {
    this.#edit((model) => clearLayers(model, this.#place(range), ['cells']));
  }

  copy(source, target) {
    this.#edit((model) => copyBlock(model, this.#place(source), this.#place(target)));
  }

  importCsv(address, text) {
    this.#edit((model) => importCsv(model, this.#place(address), text));
  }

  // Rows and columns

  insertRows(sheet, row, count = 1) {
    this.#edit((model) => insertLines(model, this.#sheet(sheet), 'row', row - 1, count));
  }

  deleteRows(sheet, row, count = 1) {
    this.#edit((model) => deleteLines(model, this.#sheet(sheet), 'row', row - 1, count));
  }

  insertColumns(sheet, column, count = 1) {
    this.#edit((model) => insertLines(model, this.#sheet(sheet), 'col', columnOf(column), count));
  }

  deleteColumns(sheet, column, count = 1) {
    this.#edit((model) => deleteLines(model, this.#sheet(sheet), 'col', columnOf(column), count));
  }

  // Sheets

  addSheet(name) {
    this.#edit((model) => addSheet(model, name));
  }

  duplicateSheet(sheet, name) {
    this.#edit((model) => duplicateSheet(model, this.#sheet(sheet), name));
  }

  renameSheet(sheet, name) {
    this.#edit((model) => renameSheet(model, this.#sheet(sheet), name));
  }

  removeSheet(sheet) {
    this.#edit((model) => removeSheet(model, this.#sheet(sheet)));
  }

  setLocked(sheet, locked) {
    this.#edit((model) => model.setLocked(this.#sheet(sheet), Boolean(locked)));
  }

  // Names

  names() {
    return listNames(this.#model);
  }

  defineName(name, formula) {
    this.#edit((model) => defineName(model, name, formula));
  }

  removeName(name) {
    this.#edit((model) => removeName(model, name));
  }

  renameName(from, to) {
    this.#edit((model) => renameName(model, from, to));
  }

  // Checks

  setCheck(sheetName, label, formula) {
    const sheet = this.#sheet(sheetName);
    requireUnlocked(sheet);
    this.#edit((model) => model.setCheck(sheet, String(label), formula === null ? undefined : parseFormula(formula)));
  }

  check(sheet, label) {
    return this.#sheet(sheet).checks.get(label)?.text ?? null;
  }

  failedChecks() {
    return failedChecks(this.#model, this.#calculator);
  }

  // History and host functions

  transaction(action) {
    return this.#model.history.transaction(action);
  }

  undo() {
    return this.#model.history.undo();
  }

  redo() {
    return this.#model.history.redo();
  }

  registerFunction(name, host) {
    const upper = name.toUpperCase();
    if (BUILTINS.has(upper)) throw new EditError(`${upper} is built in`);
    this.#calculator.register(upper, host);
  }
}
