// The workbook file. docs/files.md describes it.

import { WHOLE_SHEET, entriesIn, keyOf, parsePoint, printPoint } from '../address.js';
import { precedents } from '../calc/precedents.js';
import { inputOf, parseFormula, parseInput } from '../content.js';
import { defineName, listNames } from '../edits/names.js';
import { addSheet } from '../edits/sheets.js';
import { ERRORS, FileError, isError } from '../errors.js';
import { requireFormat } from './display.js';
import { upgradeVersion1 } from './upgrade.js';

const NEWEST_VERSION = 3;
const CALC_REVISION = 7;

function versionFor(model) {
  return model.sheets.some((sheet) => sheet.notes.size || sheet.checks.size || sheet.locked) ? 3 : 2;
}

/** A layer as an object by address. Entries for which encode gives undefined do not reach the file. */
function byAddress(layer, encode = ({ item }) => item) {
  return Object.fromEntries(entriesIn(layer, WHOLE_SHEET).map((entry) => [printPoint(entry), encode(entry)]));
}

const encodeValue = (value) => (isError(value) ? { error: value.code } : value);
const decodeValue = (value) => (typeof value === 'object' ? ERRORS.get(value?.error) : value);

function writeSheet(sheet, calculator) {
  const result = ({ row, col, item }) => (item.ast ? encodeValue(calculator.value(sheet, row, col)) : undefined);
  const data = {
    name: sheet.name,
    cells: byAddress(sheet.cells, ({ item }) => inputOf(item)),
    values: byAddress(sheet.cells, result),
    formats: byAddress(sheet.formats),
  };
  if (sheet.notes.size) data.notes = byAddress(sheet.notes);
  if (sheet.checks.size) {
    data.checks = [...sheet.checks.keys()].sort().map((label) => [label, sheet.checks.get(label).text]);
  }
  if (sheet.locked) data.locked = true;
  return data;
}

export function writeFile(model, calculator) {
  const data = {
    version: versionFor(model),
    calc: CALC_REVISION,
    sheets: model.sheets.map((sheet) => writeSheet(sheet, calculator)),
    names: listNames(model),
  };
  return `${JSON.stringify(data, null, 1)}\n`;
}

function* located(object = {}) {
  for (const [address, item] of Object.entries(object)) {
    const point = parsePoint(address);
    if (!point) throw new FileError(`${address} is not a cell`);
    yield { row: point.row, col: point.col, item };
  }
}

function readSheet(model, data) {
  const sheet = addSheet(model, data.name);
  for (const { row, col, item } of located(data.cells)) model.put(sheet, 'cells', row, col, parseInput(item));
  for (const { row, col, item } of located(data.formats)) {
    requireFormat(item);
    model.put(sheet, 'formats', row, col, item);
  }
  for (const { row, col, item } of located(data.notes)) model.put(sheet, 'notes', row, col, String(item));
  for (const [label, text] of data.checks ?? []) model.setCheck(sheet, label, parseFormula(text));
  model.setLocked(sheet, Boolean(data.locked));
}

/** Hands the stored values to the calculator, as if it had worked them out itself. */
function adoptValues(model, calculator, data) {
  for (const [index, sheet] of model.sheets.entries()) {
    for (const { row, col, item } of located(data.sheets[index].values)) {
      const ast = sheet.cells.get(keyOf(row, col))?.ast;
      const value = decodeValue(item);
      if (!ast || value === undefined) continue;
      const { sources, complete } = precedents(model, ast, sheet);
      if (complete) calculator.remember({ sheet, row, col, value, sources });
    }
  }
}

/** Fills an empty model. */
export function readFile(model, calculator, text) {
  try {
    let data = JSON.parse(text);
    if (data.version === 1) data = upgradeVersion1(data);
    if (!(data.version >= 2 && data.version <= NEWEST_VERSION)) throw new FileError(`unknown version ${data.version}`);
    if (!data.sheets.length) throw new FileError('a workbook needs a sheet');
    for (const sheet of data.sheets) readSheet(model, sheet);
    for (const { name, formula } of data.names) defineName(model, name, formula);
    if (data.calc === CALC_REVISION) adoptValues(model, calculator, data);
  } catch (error) {
    throw error instanceof FileError ? error : new FileError(`not a workbook: ${error.message}`, { cause: error });
  }
}
