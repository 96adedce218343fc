// Edit scripts: one command a line. docs/scripts.md lists the commands.

import { EditError, GridError } from './errors.js';

/** One line's arguments. A word may hold spaces inside single quotes. */
class Words {
  constructor(line) {
    this.left = line.trim();
  }

  optional() {
    const match = /^(?:'[^']*'|\S)+/.exec(this.left);
    if (!match) return undefined;
    this.left = this.left.slice(match[0].length).trimStart();
    return match[0];
  }

  word() {
    const word = this.optional();
    if (word === undefined) throw new EditError('an argument is missing');
    return word;
  }

  /** A word without its quotes. */
  title() {
    const word = this.word();
    return /^'.*'$/.test(word) ? word.slice(1, -1).replaceAll("''", "'") : word;
  }

  count() {
    return Number(this.optional() ?? 1);
  }

  rest() {
    const rest = this.left;
    this.left = '';
    return rest;
  }
}

const COMMANDS = new Map(
  Object.entries({
    set: (book, words) => book.set(words.word(), words.rest()),
    note: (book, words) => book.setNote(words.word(), words.rest()),
    format: (book, words) => book.setFormat(words.word(), words.optional() ?? null),
    clear: (book, words) => book.clear(words.word()),
    copy: (book, words) => book.copy(words.word(), words.word()),
    'insert-rows': (book, words) => book.insertRows(words.title(), Number(words.word()), words.count()),
    'delete-rows': (book, words) => book.deleteRows(words.title(), Number(words.word()), words.count()),
    'insert-columns': (book, words) => book.insertColumns(words.title(), words.word(), words.count()),
    'delete-columns': (book, words) => book.deleteColumns(words.title(), words.word(), words.count()),
    'add-sheet': (book, words) => book.addSheet(words.title()),
    'duplicate-sheet': (book, words) => book.duplicateSheet(words.title(), words.title()),
    'rename-sheet': (book, words) => book.renameSheet(words.title(), words.title()),
    'remove-sheet': (book, words) => book.removeSheet(words.title()),
    lock: (book, words) => book.setLocked(words.title(), true),
    unlock: (book, words) => book.setLocked(words.title(), false),
    name: (book, words) => book.defineName(words.word(), words.rest()),
    'rename-name': (book, words) => book.renameName(words.word(), words.word()),
    'remove-name': (book, words) => book.removeName(words.word()),
    check: (book, words) => book.setCheck(words.title(), words.title(), words.rest() || null),
    print: (book, words, output) => output.push(book.display(words.word())),
  }),
);

/** Runs a script as one undo step, all of it or none. Returns what it printed. */
export function runScript(book, script) {
  const output = [];
  book.transaction(() => {
    for (const [index, line] of script.split('\n').entries()) {
      const words = new Words(line);
      const name = words.optional();
      if (name === undefined || name.startsWith('#')) continue;
      try {
        if (!COMMANDS.has(name)) throw new EditError(`unknown command ${name}`);
        COMMANDS.get(name)(book, words, output);
        if (words.left) throw new EditError(`unexpected ${words.left}`);
      } catch (error) {
        if (error instanceof GridError) error.message = `line ${index + 1}: ${error.message}`;
        throw error;
      }
    }
  });
  return output;
}
