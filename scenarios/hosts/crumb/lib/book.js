import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { counted } from './format.js';
import { seed } from './seed.js';

export const FAMILIES = ['rye', 'wheat', 'sourdough', 'sweet', 'rolls'];
export const ROUNDS = ['north', 'river', 'town'];
export const TERMS = ['contract', 'casual'];

const FOLDER = new URL('../data/', import.meta.url);
const FILE = new URL('book.json', FOLDER);
const DRAFT = new URL('book.json.draft', FOLDER);

let book;
if (existsSync(FILE)) book = JSON.parse(readFileSync(FILE, 'utf8'));
else write(seed());

// The file comes first, so that a failed write leaves the book as it was.
function write(next) {
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(DRAFT, JSON.stringify(next));
  renameSync(DRAFT, FILE);
  book = next;
}

// Every change passes through here. `apply` alters a copy of the book and returns the words for the slate.
function change(verb, apply) {
  const { last, ...current } = book;
  const draft = structuredClone(current);
  const what = apply(draft);
  draft.orders = draft.orders.filter((order) => order.lines.length);
  const before = { bakes: book.bakes, shops: book.shops, orders: book.orders };
  write({ ...draft, last: { number: (last?.number ?? 0) + 1, verb, what, before } });
}

// The number stops a slate left open on one screen from taking back a later change made on another.
export function takeBack(number) {
  const { last } = book;
  if (!last?.before || last.number !== number) return false;
  write({ ...book, ...last.before, last: { number, verb: 'taken back', what: last.what } });
  return true;
}

export function slate() {
  const { last } = book;
  return last && { number: last.number, text: `${last.verb} · ${last.what}`, canTakeBack: Boolean(last.before) };
}

const byId = (things, id) => things.find((thing) => thing.id === Number(id));
const byName = (a, b) => a.name.localeCompare(b.name, 'en');
const byFamily = (a, b) => FAMILIES.indexOf(a.family) - FAMILIES.indexOf(b.family) || byName(a, b);
const standing = (things) => things.filter((thing) => !thing.struck);
const orderIn = (source, day, shopId) => source.orders.find((each) => each.day === day && each.shopId === shopId);

export const read = () => book;
export const isOpen = (day) => day >= book.today;
export const bakes = () => standing(book.bakes).sort(byFamily);
export const shops = () => standing(book.shops).sort(byName);
export const bake = (id) => byId(bakes(), id);
export const shop = (id) => byId(shops(), id);

function spelledOut(order) {
  const lines = order.lines.map((line) => ({ ...line, bake: byId(book.bakes, line.bakeId) }));
  return { ...order, shop: byId(book.shops, order.shopId), lines: lines.sort((a, b) => byFamily(a.bake, b.bake)) };
}

export function order(day, shopId) {
  const stored = orderIn(book, day, Number(shopId));
  return stored && spelledOut(stored);
}

export function orders(day, round) {
  return book.orders
    .filter((each) => each.day === day)
    .map(spelledOut)
    .filter((each) => !round || each.shop.round === round)
    .sort((a, b) => byName(a.shop, b.shop));
}

export function sheet(day) {
  const rows = new Map();
  for (const { shop, lines } of orders(day)) {
    for (const { bake, quantity } of lines) {
      if (!rows.has(bake)) rows.set(bake, { bake, all: 0, ...Object.fromEntries(ROUNDS.map((round) => [round, 0])) });
      rows.get(bake).all += quantity;
      rows.get(bake)[shop.round] += quantity;
    }
  }
  return [...rows.values()].sort((a, b) => byFamily(a.bake, b.bake));
}

function put(draft, things, id, values) {
  if (id) return Object.assign(byId(things, id), values);
  things.push({ id: draft.nextId++, ...values });
  return things.at(-1);
}

function keep(list, id, values) {
  let kept;
  change('kept', (draft) => {
    kept = put(draft, draft[list], id, values);
    return kept.name;
  });
  return kept;
}

// A struck bake or shop leaves the open orders but stays in the file, because past orders still name it.
function strike(list, id, goesWithIt) {
  change('struck', (draft) => {
    const { name } = put(draft, draft[list], id, { struck: true });
    let gone = 0;
    for (const each of draft.orders.filter(({ day }) => isOpen(day))) {
      const left = each.lines.filter((line) => !goesWithIt(each, line));
      gone += each.lines.length - left.length;
      each.lines = left;
    }
    return gone ? `${name} and its ${counted(gone, 'line')} from today on` : name;
  });
}

export const keepBake = (id, values) => keep('bakes', id, values);
export const keepShop = (id, values) => keep('shops', id, values);
export const strikeBake = (id) => strike('bakes', id, (_order, line) => line.bakeId === id);
export const strikeShop = (id) => strike('shops', id, ({ shopId }) => shopId === id);

const lineWords = (line, shopId) => `${bake(line.bakeId).name} for ${shop(shopId).name}`;

export function keepLine({ day, shopId }, id, values) {
  let kept;
  change('kept', (draft) => {
    if (!orderIn(draft, day, shopId)) draft.orders.push({ day, shopId, note: '', lines: [] });
    kept = put(draft, orderIn(draft, day, shopId).lines, id, values);
    return lineWords(kept, shopId);
  });
  return { ...kept, bake: bake(kept.bakeId) };
}

export function strikeLine({ day, shopId }, id) {
  change('struck', (draft) => {
    const target = orderIn(draft, day, shopId);
    const words = lineWords(byId(target.lines, id), shopId);
    target.lines = target.lines.filter((line) => line.id !== id);
    return target.lines.length ? words : `${words}, and the order with it`;
  });
}

export function keepNote({ day, shopId }, note) {
  change('kept', (draft) => {
    orderIn(draft, day, shopId).note = note;
    return `note for ${shop(shopId).name}`;
  });
}
