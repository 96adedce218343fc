import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { main } from '../src/cli.js';
import { runScript } from '../src/index.js';
import { bookWith } from './support.js';

function run(...args) {
  let text = '';
  const stream = { write: (chunk) => (text += chunk) };
  const status = main(args, stream, stream);
  return [status, text];
}

test('scripts', () => {
  const script = "# costs\nadd-sheet 'Q1 costs'\nset 'Q1 costs'!A1 4\nset A1 ='Q1 costs'!A1 * 2\nprint A1\n";
  assert.deepEqual(runScript(bookWith(), script), ['8']);
});

test('a failing script changes nothing', () => {
  const book = bookWith();
  assert.throws(() => runScript(book, 'set A1 1\nclear A1 A2'), /line 2/);
  assert.equal(book.undo(), false);
});

test('new, run, get and check', (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'gridwork-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const [file, script] = [join(folder, 'book.json'), join(folder, 'edits.txt')];
  writeFileSync(script, 'set A1 2\nset A2 =A1^3\ncheck Costs small =A2<5\n');
  assert.deepEqual(run('new', file, 'Costs'), [0, '']);
  assert.deepEqual(run('run', file, script), [0, '']);
  assert.deepEqual(run('get', file, 'A2'), [0, '8\n']);
  assert.deepEqual(run('check', file), [1, 'Costs: small\n']);
  assert.equal(run('new', file)[0], 1);
  assert.equal(run('get')[0], 2);
});
