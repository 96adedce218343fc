// Syntax trees are shared between cells, and with the undo history, and are never changed in place.
//
//   literal { value }          ref { sheet, from, to }      name { name }
//   group { args: [inner] }    prefix { op, args: [x] }     percent { args: [x] }
//   binary { op, args }        call { name, args }
//
// A ref's sheet is the name as written, or null for the formula's own sheet; `to` is null for a single cell.

import { REF } from '../errors.js';

export const BROKEN = Object.freeze({ type: 'literal', value: REF });

/** A ref with its corners in order, top left first. */
export function makeRef(sheet, from, to) {
  if (!to) return { type: 'ref', sheet, from, to: null };
  const [top, bottom] = from.row <= to.row ? [from, to] : [to, from];
  const [left, right] = from.col <= to.col ? [from, to] : [to, from];
  const corner = (r, c) => ({ row: r.row, col: c.col, rowAbs: r.rowAbs, colAbs: c.colAbs });
  return { type: 'ref', sheet, from: corner(top, left), to: corner(bottom, right) };
}

export function* nodesIn(node) {
  yield node;
  for (const child of node.args ?? []) yield* nodesIn(child);
}

export const refsIn = (node) => [...nodesIn(node)].filter((item) => item.type === 'ref');

/** Replaces each leaf by change(leaf). Returns the same tree if no leaf changed. */
export function mapLeaves(node, change) {
  if (!node.args) return change(node);
  const args = node.args.map((child) => mapLeaves(child, change));
  return args.every((child, index) => child === node.args[index]) ? node : { ...node, args };
}
