import { EditError } from './errors.js';

const LIMIT = 100;

/** Undo and redo. A step is a list of changes { before, after, write }. */
export class History {
  #done = [];
  #undone = [];
  #open = null;

  record(change) {
    this.#open?.push(change);
  }

  /** Runs action as one step, or as part of the step that is open. If it throws, its changes are taken back. */
  transaction(action) {
    const outermost = this.#open === null;
    const step = (this.#open ??= []);
    const start = step.length;
    try {
      return action();
    } catch (error) {
      revert(step.splice(start));
      throw error;
    } finally {
      if (outermost) this.#close(step);
    }
  }

  #close(step) {
    this.#open = null;
    if (step.length === 0) return;
    this.#done.push(step);
    if (this.#done.length > LIMIT) this.#done.shift();
    this.#undone = [];
  }

  undo() {
    const step = this.#take(this.#done, this.#undone);
    if (step) revert(step);
    return Boolean(step);
  }

  redo() {
    const step = this.#take(this.#undone, this.#done);
    for (const change of step ?? []) change.write(change.after);
    return Boolean(step);
  }

  #take(from, to) {
    if (this.#open) throw new EditError('cannot undo or redo inside a transaction');
    const step = from.pop();
    if (step) to.push(step);
    return step;
  }
}

function revert(changes) {
  for (const change of changes.toReversed()) change.write(change.before);
}
