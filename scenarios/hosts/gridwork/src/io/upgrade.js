import { printPoint } from '../address.js';

/** A version 1 file, which has rows of typed input and nothing else, in the shape of version 2. */
export function upgradeVersion1(data) {
  const sheets = data.tabs.map(({ title, rows }) => {
    const cells = {};
    for (const [row, inputs] of rows.entries()) {
      for (const [col, input] of inputs.entries()) {
        if (input !== '' && input !== null) cells[printPoint({ row, col })] = input;
      }
    }
    return { name: title, cells };
  });
  return { version: 2, sheets, names: [] };
}
