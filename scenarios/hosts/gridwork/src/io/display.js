import { EditError } from '../errors.js';
import { toText } from '../values.js';

const FORMAT = /^(#,##)?0(?:\.(0{1,10}))?(%)?$/;

export function requireFormat(format) {
  if (typeof format !== 'string' || !FORMAT.test(format)) throw new EditError(`${format} is not a number format`);
}

/** A value as the user sees it. Formats apply to numbers only. */
export function display(value, format) {
  if (typeof value !== 'number' || !format) return String(toText(value));
  const [, grouped, decimals = '', percent = ''] = FORMAT.exec(format);
  const digits = Math.abs(percent ? value * 100 : value).toFixed(decimals.length);
  const [whole, fraction] = digits.split('.');
  const sign = value < 0 && Number(digits) !== 0 ? '-' : '';
  return sign + (grouped ? whole.replace(/\B(?=(\d{3})+$)/g, ',') : whole) + (fraction ? `.${fraction}` : '') + percent;
}
