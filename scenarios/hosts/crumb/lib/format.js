import { shift } from './days.js';

const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

export function dozens(count) {
  if (count < 12) return String(count);
  const whole = `${Math.floor(count / 12)} dz`;
  return count % 12 ? `${whole} ${count % 12}` : whole;
}

export function day(iso) {
  const date = new Date(iso);
  return `${WEEKDAYS[date.getUTCDay()]} ${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]}`;
}

export const money = (cents) => `${(cents / 100).toFixed(2).replace('.', ',')} €`;
export const weight = (grams) => `${grams} g`;
export const phone = (digits) => digits.replace(/\d(?=(\d\d)+$)/g, '$& ');
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const filters = { dozens, day, money, weight, phone, counted, shift };

// Each parser takes what its filter prints, or a plain figure, and gives null for anything else.

export function parseDozens(text) {
  if (/^\d+$/.test(text)) return Number(text);
  const match = /^(\d+) ?dz ?(\d*)$/i.exec(text);
  return match && match[1] * 12 + Number(match[2]);
}

export function parseMoney(text) {
  const match = /^(\d+)(?:[,.](\d\d?))? ?€?$/.exec(text);
  return match && match[1] * 100 + Number((match[2] ?? '').padEnd(2, '0'));
}

export function parseWeight(text) {
  const match = /^(\d+) ?g?$/i.exec(text);
  return match && Number(match[1]);
}

export function parsePhone(text) {
  const digits = text.replace(/[ ().-]/g, '');
  return /^\+?\d{6,15}$/.test(digits) ? digits : null;
}
