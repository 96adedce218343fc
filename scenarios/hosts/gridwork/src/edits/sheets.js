import { EditError } from '../errors.js';
import { BROKEN } from '../formula/ast.js';
import { LAYERS, requireUnlocked } from '../model.js';
import { rewriteRefsTo } from './rewrite.js';

function requireFreeTitle(model, name, owner) {
  if (typeof name !== 'string' || !name || name !== name.trim() || /[!\n]/.test(name)) {
    throw new EditError(`${name} cannot be a sheet's name`);
  }
  const taken = model.findSheet(name);
  if (taken && taken !== owner) throw new EditError(`there is a sheet named ${name} already`);
}

export function addSheet(model, name) {
  requireFreeTitle(model, name);
  const sheet = model.newSheet(name);
  model.setSheets([...model.sheets, sheet]);
  return sheet;
}

export function duplicateSheet(model, original, name) {
  requireFreeTitle(model, name);
  const sheet = model.newSheet(name);
  for (const part of [...LAYERS, 'checks']) sheet[part] = new Map(original[part]);
  model.setSheets([...model.sheets, sheet]);
}

export function renameSheet(model, sheet, name) {
  requireFreeTitle(model, name, sheet);
  if (name === sheet.name) return;
  rewriteRefsTo(model, sheet, (ref) => (ref.sheet === null ? ref : { ...ref, sheet: name }));
  model.setTitle(sheet, name);
}

export function removeSheet(model, sheet) {
  requireUnlocked(sheet);
  if (model.sheets.length === 1) throw new EditError('a workbook needs a sheet');
  rewriteRefsTo(model, sheet, (ref) => (ref.sheet === null ? ref : BROKEN));
  model.setSheets(model.sheets.filter((other) => other !== sheet));
}
