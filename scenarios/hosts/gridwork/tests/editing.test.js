import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EditError } from '../src/index.js';
import { bookWith, inputs, values } from './support.js';

test('copy shifts relative references and repeats', () => {
  const book = bookWith({ B2: '=A1+$A$1+A$1' });
  book.copy('B2', 'C2:C3');
  book.copy('B2', 'B1');
  assert.deepEqual(inputs(book, 'C2', 'C3', 'B1'), ['=B1+$A$1+B$1', '=B2+$A$1+B$1', '=#REF!+$A$1+A$1']);
});

test('inserted rows move cells and references', () => {
  const book = bookWith({ 'Data!A1': 1, 'Data!A2': 2, A1: '=sum( data!A1:A2 )', A2: '= Data!A1' });
  book.setNote('Data!A2', 'estimate');
  book.defineName('Last', '=Data!$A$2');
  book.setCheck('Data', 'positive', '=A2>0');
  book.insertRows('Data', 2, 3);
  assert.deepEqual(inputs(book, 'A1', 'A2'), ['=SUM(data!A1:A5)', '= Data!A1']);
  assert.deepEqual(book.names(), [{ name: 'Last', formula: '=Data!$A$5' }]);
  assert.deepEqual([book.note('Data!A5'), book.check('Data', 'positive')], ['estimate', '=A5>0']);
});

test('deleted columns shrink or break references, until undone', () => {
  const book = bookWith({ B1: 1, C1: 2, D1: 3, A1: '=SUM(B1:D1)', A2: '= B1' });
  const before = book.serialize();
  book.deleteColumns('Main', 'B', 2);
  assert.deepEqual(values(book, 'A1', 'A2'), [3, '#REF!']);
  book.undo();
  assert.equal(book.serialize(), before);
  book.redo();
  assert.equal(book.input('A1'), '=SUM(B1:B1)');
});

test('renaming and removing a sheet', () => {
  const book = bookWith({ A1: '=Data!A1', 'Data!A1': 4 });
  book.renameSheet('Data', 'Q1 costs');
  assert.equal(book.input('A1'), "='Q1 costs'!A1");
  book.removeSheet('Q1 costs');
  assert.deepEqual(values(book, 'A1'), ['#REF!']);
  book.undo();
  assert.equal(book.get('A1'), 4);
});

test('a duplicate is independent', () => {
  const book = bookWith({ A1: 1, A2: '=A1+Main!A1' });
  book.duplicateSheet('Main', 'Copy');
  book.set('Copy!A1', 10);
  assert.deepEqual(values(book, 'A2', 'Copy!A2'), [2, 11]);
});

test('renaming a name', () => {
  const book = bookWith({ A1: '=rate * 2', A2: '=Fee' });
  book.defineName('Rate', '=3');
  assert.throws(() => book.renameName('Rate', 'Fee'), EditError);
  assert.equal(book.input('A1'), '=rate * 2');
  book.renameName('Rate', 'Tax');
  assert.deepEqual([book.input('A1'), book.get('A1')], ['=Tax*2', 6]);
});

test('a locked sheet refuses edits but follows others', () => {
  const book = bookWith({ A1: '=Data!A1' });
  book.setLocked('Main', true);
  assert.throws(() => book.set('B1', 1), EditError);
  assert.throws(() => book.copy('Data!A1', 'B1'), EditError);
  book.insertRows('Data', 1);
  assert.equal(book.input('A1'), '=Data!A2');
});

test('a transaction is one step, or none', () => {
  const book = bookWith();
  book.transaction(() => {
    book.set('A1', 1);
    book.set('A2', 2);
  });
  const failing = () => {
    book.set('A1', 9);
    book.set('nowhere', 1);
  };
  assert.throws(() => book.transaction(failing), EditError);
  assert.equal(book.get('A1'), 1);
  assert.deepEqual([book.undo(), book.undo(), book.get('A2')], [true, false, null]);
});
