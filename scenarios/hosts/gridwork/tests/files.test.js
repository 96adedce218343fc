import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FileError, Workbook } from '../src/index.js';
import { bookWith, evaluations, reopen, values } from './support.js';

test('a workbook survives saving', () => {
  const book = bookWith({ A1: "'007", A2: '=1/0', A3: '= Rate', 'Data!B2': 0.25 });
  book.defineName('Rate', '=Data!B2');
  book.setFormat('A3', '0.0%');
  book.setNote('A1', 'code');
  book.setCheck('Main', 'no errors', '=NOT(ISERROR(A2))');
  const opened = reopen(book);
  assert.equal(opened.serialize(), book.serialize());
  assert.deepEqual([opened.display('A3'), opened.failedChecks()], ['25.0%', ['Main: no errors']]);
  assert.equal(opened.undo(), false);
});

test('stored values are used, and follow edits', () => {
  const book = reopen(bookWith({ A1: 1, A2: '=A1+1', A3: '=SUM(A1:A2)', B1: '=2*2' }));
  const read = () => values(book, 'A3', 'B1');
  assert.equal(evaluations(book, read), 0);
  book.set('A1', 5);
  assert.equal(evaluations(book, read), 2);
  assert.deepEqual(read(), [11, 4]);
});

test('OFFSET is worked out again', () => {
  const book = reopen(bookWith({ A2: 1, B1: '=OFFSET(A1,1,0)' }));
  book.set('A2', 2);
  assert.equal(book.get('B1'), 2);
});

test('versions', () => {
  const book = bookWith({ A1: 1 });
  assert.equal(JSON.parse(book.serialize()).version, 2);
  book.setNote('A1', 'x');
  assert.equal(JSON.parse(book.serialize()).version, 3);
  assert.equal(Workbook.parse('{"version":1,"tabs":[{"title":"Old","rows":[[2,"=A1*3"]]}]}').get('Old!B1'), 6);
  for (const text of ['{"version":99}', '{', 'null']) assert.throws(() => Workbook.parse(text), FileError);
});

test('CSV in and out', () => {
  const book = bookWith();
  book.importCsv('A1', 'pear,1200\r\n"a,""b""",=1+1\nPlum,\n');
  book.setFormat('B1', '#,##0.00');
  assert.equal(book.toCsv('Main'), 'pear,"1,200.00"\n"a,""b""",=1+1\nPlum,\n');
  assert.equal(book.toCsv('Main', { A: 'P*' }), 'Plum,\n');
  assert.equal(book.toCsv('Main', { B: '>1000' }), 'pear,"1,200.00"\n');
});
