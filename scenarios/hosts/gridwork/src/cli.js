import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { EditError, GridError } from './errors.js';
import { runScript } from './script.js';
import { Workbook } from './workbook.js';

const USAGE = `usage: gridwork new FILE [SHEET...]
       gridwork run FILE SCRIPT          (- reads the script from standard input)
       gridwork get FILE CELL...
       gridwork inputs FILE CELL
       gridwork csv FILE SHEET [COLUMN:FILTER...]
       gridwork import FILE CELL CSV
       gridwork check FILE
`;

const open = (path) => Workbook.parse(readFileSync(path, 'utf8'));
const lines = (items) => items.map((item) => `${item}\n`).join('');

function save(path, book) {
  writeFileSync(`${path}.tmp`, book.serialize());
  renameSync(`${path}.tmp`, path);
}

function filtersFrom(args) {
  return Object.fromEntries(
    args.map((arg) => {
      const colon = arg.indexOf(':');
      if (colon < 0) throw new EditError(`${arg} is not COLUMN:FILTER`);
      return [arg.slice(0, colon), arg.slice(colon + 1)];
    }),
  );
}

// Each command takes at least as many arguments as it names.
const COMMANDS = {
  new(path, ...sheets) {
    writeFileSync(path, new Workbook(sheets.length ? sheets : undefined).serialize(), { flag: 'wx' });
    return {};
  },
  run(path, script) {
    const book = open(path);
    const output = runScript(book, readFileSync(script === '-' ? 0 : script, 'utf8'));
    save(path, book);
    return { text: lines(output) };
  },
  get(path, ...cells) {
    const book = open(path);
    return { text: lines(cells.map((cell) => book.display(cell))) };
  },
  inputs(path, cell) {
    return { text: lines(open(path).inputsOf(cell)) };
  },
  csv(path, sheet, ...filters) {
    return { text: open(path).toCsv(sheet, filtersFrom(filters)) };
  },
  import(path, cell, csv) {
    const book = open(path);
    book.importCsv(cell, readFileSync(csv, 'utf8'));
    save(path, book);
    return {};
  },
  check(path) {
    const failed = open(path).failedChecks();
    return { text: lines(failed), status: failed.length ? 1 : 0 };
  },
};

/** Returns the exit status. */
export function main([name, ...args], stdout, stderr) {
  if (!Object.hasOwn(COMMANDS, name) || args.length < COMMANDS[name].length) {
    stderr.write(USAGE);
    return 2;
  }
  try {
    const { text = '', status = 0 } = COMMANDS[name](...args);
    stdout.write(text);
    return status;
  } catch (error) {
    if (!(error instanceof GridError) && !error.syscall) throw error;
    stderr.write(`gridwork: ${error.message}\n`);
    return 1;
  }
}
