import { keyOf } from '../address.js';
import { CYCLE } from '../errors.js';
import { Evaluation } from './evaluate.js';
import { Graph, cellToken, functionToken, nameToken, sheetToken } from './graph.js';

/** Evaluates formulas when they are read, and keeps each result until something it was made from changes. */
export class Calculator {
  hostFunctions = new Map();
  stats = { evaluations: 0 };
  #results = new Map();
  #graph = new Graph();
  #active = new Set();

  constructor(model) {
    this.model = model;
  }

  value(sheet, row, col) {
    const content = sheet.cells.get(keyOf(row, col));
    if (!content?.ast) return content ? content.value : null;
    const token = cellToken(sheet, row, col);
    const known = this.#results.get(token);
    if (known) return known.value;
    if (this.#active.has(token)) return CYCLE;

    this.#active.add(token);
    try {
      this.stats.evaluations++;
      const evaluation = new Evaluation(this, sheet);
      const value = evaluation.run(content.ast);
      this.remember({ sheet, row, col, value, sources: evaluation.sources });
      return value;
    } finally {
      this.#active.delete(token);
    }
  }

  /** The value of a formula that is in no cell. It is not kept. */
  valueOfFormula(ast, home) {
    return new Evaluation(this, home).run(ast);
  }

  remember(result) {
    this.#results.set(cellToken(result.sheet, result.row, result.col), result);
    this.#graph.add(result);
  }

  register(name, host) {
    this.hostFunctions.set(name, host);
    this.#forget(this.#graph.usersOfToken(functionToken(name)));
  }

  /** Drops results, and those that were made from them. */
  #forget(results) {
    for (const result of results) {
      if (!this.#results.delete(cellToken(result.sheet, result.row, result.col))) continue;
      this.#graph.remove(result);
      this.#forget(this.#graph.usersOfCell(result.sheet, result.row, result.col));
    }
  }

  // The model's observer.

  cellChanged(sheet, row, col) {
    const own = this.#results.get(cellToken(sheet, row, col));
    this.#forget(own ? [own] : this.#graph.usersOfCell(sheet, row, col));
  }

  nameChanged(name) {
    this.#forget(this.#graph.usersOfToken(nameToken(name)));
  }

  sheetChanged(name) {
    this.#forget(this.#graph.usersOfToken(sheetToken(name)));
  }

  sheetRemoved(sheet) {
    this.#forget([...this.#results.values()].filter((result) => result.sheet === sheet));
    this.sheetChanged(sheet.name);
  }
}
