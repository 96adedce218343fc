import { parseFormula } from '../content.js';
import { EditError } from '../errors.js';
import { refsIn } from '../formula/ast.js';
import { fold } from '../model.js';
import { rewriteFormulas } from './rewrite.js';

function requireValid(name) {
  if (typeof name !== 'string' || !/^[A-Za-z_][\w.]*$/.test(name) || /^([A-Z]{1,3}\d+|TRUE|FALSE)$/i.test(name)) {
    throw new EditError(`${name} cannot be a name`);
  }
}

function requireDefined(model, name) {
  const definition = model.findName(name);
  if (!definition) throw new EditError(`no name ${name}`);
  return definition;
}

export function defineName(model, name, text) {
  requireValid(name);
  const formula = parseFormula(text);
  if (refsIn(formula.ast).some((ref) => ref.sheet === null)) {
    throw new EditError('each reference in a name must say its sheet');
  }
  model.setName(name, { name, formula });
}

export function removeName(model, name) {
  requireDefined(model, name);
  model.setName(name, undefined);
}

export function renameName(model, from, to) {
  requireDefined(model, from);
  requireValid(to);
  if (fold(from) !== fold(to) && model.findName(to)) throw new EditError(`${to} is defined already`);
  rewriteFormulas(model, (leaf) => {
    if (leaf.type !== 'name') return leaf;
    if (fold(leaf.name) === fold(from)) return { ...leaf, name: to };
    if (fold(leaf.name) === fold(to)) throw new EditError(`a formula uses ${to} already`);
    return leaf;
  });
  const { formula } = model.findName(from);
  model.setName(from, undefined);
  model.setName(to, { name: to, formula });
}

export function listNames(model) {
  return [...model.names.keys()].sort().map((key) => {
    const { name, formula } = model.names.get(key);
    return { name, formula: formula.text };
  });
}
