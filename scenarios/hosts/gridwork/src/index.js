export { CellError, EditError, FileError, FormulaError, GridError } from './errors.js';
export { runScript } from './script.js';
export { Workbook } from './workbook.js';
