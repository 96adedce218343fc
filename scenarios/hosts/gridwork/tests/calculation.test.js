import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bookWith, evaluations, values } from './support.js';

test('only what an edit affects is evaluated again', () => {
  const book = bookWith({ A1: 1, A2: 2, B1: '=A1*2', B2: '=A2*2', C1: '=SUM(B1:B2)' });
  assert.equal(book.get('C1'), 6);
  book.set('A1', 5);
  const count = evaluations(book, () => assert.equal(book.get('C1'), 14));
  assert.equal(count, 2);
});

test('filling a blank cell reaches the ranges over it', () => {
  const book = bookWith({ B1: '=SUM(Data!A1:A1000)' });
  assert.equal(book.get('B1'), 0);
  book.set('Data!A700', 3);
  assert.equal(book.get('B1'), 3);
});

test('a branch that is not taken is not evaluated', () => {
  const book = bookWith({ A1: '=IF(B1,C1,7)', C1: '=A1' });
  const count = evaluations(book, () => assert.equal(book.get('A1'), 7));
  assert.equal(count, 1);
  book.set('B1', true);
  assert.deepEqual(values(book, 'A1', 'C1'), ['#CYCLE!', '#CYCLE!']);
});

test('cycles cannot be caught, and end when they are broken', () => {
  const book = bookWith({ A1: '=IFERROR(A2,0)', A2: '=A1+1', A3: '=COUNT(A1:A2)' });
  assert.deepEqual(values(book, 'A2', 'A1', 'A3'), ['#CYCLE!', '#CYCLE!', '#CYCLE!']);
  book.set('A2', 4);
  assert.deepEqual(values(book, 'A1', 'A3'), [4, 2]);
});

test('names and sheets take effect when they appear', () => {
  const book = bookWith({ A1: '=Gross', A2: '=Later!A1+1', 'Data!A1': 10 });
  assert.deepEqual(values(book, 'A1', 'A2'), ['#NAME?', '#REF!']);
  book.defineName('Gross', '=net*2');
  book.defineName('Net', '=Data!A1');
  book.addSheet('later');
  assert.deepEqual(values(book, 'A1', 'A2'), [20, 1]);
  book.defineName('Net', '=Gross');
  assert.deepEqual(values(book, 'A1'), ['#CYCLE!']);
});

test('host functions', () => {
  const book = bookWith({ A1: 1, A2: 2, B1: '=JOIN(A1:A2)', B2: '=FAIL()' });
  book.registerFunction('join', (rows) => rows.flat().join('+'));
  book.registerFunction('FAIL', () => JSON.parse('{'));
  assert.deepEqual(values(book, 'B1', 'B2'), ['1+2', '#VALUE!']);
  book.registerFunction('JOIN', (rows) => rows.length);
  assert.equal(book.get('B1'), 2);
});

test('inputs of a formula', () => {
  const book = bookWith({ A1: '=B1+SUM(Data!A1:A9)+C1', B1: '=C1+A1', C1: 1, 'Data!A2': 2 });
  assert.deepEqual(book.inputsOf('A1'), ['Main!C1', 'Data!A2']);
});
