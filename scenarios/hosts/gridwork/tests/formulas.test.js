import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from '../src/formula/parser.js';
import { print } from '../src/formula/printer.js';
import { FormulaError } from '../src/index.js';
import { bookWith, calculate, inputs, values } from './support.js';

test('standard form', () => {
  assert.equal(print(parse('sum( b2:a1 , $c$3 ) * (1 + 2%)')), 'SUM(A1:B2,$C$3)*(1+2%)');
  assert.equal(print(parse(`'It''s'!a1 & "a""b"`)), `'It''s'!A1&"a""b"`);
});

test('bad formulas are refused', () => {
  for (const text of ['=', '=1+', '=(1', '=A1:', '=SUM(1,)', '=1 2', '=A0']) {
    assert.throws(() => bookWith({ A1: text }), FormulaError, text);
  }
});

test('typed input', () => {
  const book = bookWith({ A1: '5%', A2: 'true', A3: "'12", A4: 'pear' });
  assert.deepEqual(values(book, 'A1', 'A2', 'A3', 'A4', 'A5'), [0.05, true, '12', 'pear', null]);
  assert.deepEqual(inputs(book, 'A2', 'A3', 'A4'), ['TRUE', "'12", 'pear']);
});

const CELLS = { A1: 'apple', A2: 'pear', A3: 'Apricot', A4: "'5", B1: 10, B2: 20, B3: 30, B4: 5 };

for (const [formula, expected] of [
  ['=1+2*3', 7],
  ['=2^3^2', 64],
  ['=-2^2', 4],
  ['="a"&1+1', 'a2'],
  ['="a"="A"', true],
  ['=1/0', '#DIV/0!'],
  ['=A1+1', '#VALUE!'],
  ['=B1:B2', '#VALUE!'],
  ['=C1', 0],
  ['=NOPE(1)', '#NAME?'],
  ['=SUM(A1:B4,"1")', 66],
  ['=AVERAGE(C1:C9)', '#DIV/0!'],
  ['=MAX(B1:B4)-MIN(B1:B4)', 25],
  ['=ROUND(1.005,2)', 1.01],
  ['=MOD(-1,3)', 2],
  ['=IFERROR(1/0,"none")', 'none'],
  ['=SUM(CHOOSE(2,A1,B1:B2))', 30],
  ['=AND(TRUE,B1>10)', false],
  ['=MID(UPPER(A1),2,3)', 'PPL'],
  ['=CONCAT(A1:B1)', 'apple10'],
  ['=VLOOKUP("PEAR",A1:B4,2)', 20],
  ['=MATCH("apr*",A1:A4)', 3],
  ['=MATCH(5,A1:A4)', '#N/A'],
  ['=INDEX(A1:B4,3,2)', 30],
  ['=SUM(OFFSET(A1,1,1,2,1))', 50],
  ['=COUNT(A1:B4)', 4],
  ['=COUNTIF(A1:B4,5)', 2],
  ['=COUNTIFS(A1:A4,"ap*",B1:B4,">10")', 1],
  ['=SUMIF(A1:A4,"ap*",B1:B4)', 40],
  ['=SUMIF(A1:A4,"<>pear",B1)', 45],
  ['=AVERAGEIF(B1:B4,">=20")', 25],
]) {
  test(formula, () => assert.equal(calculate(formula, CELLS), expected));
}
