import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createSeed } from './seed/index.js';

const FOLDER = new URL('../data/', import.meta.url);
const FILE = new URL('db.json', FOLDER);
const DRAFT_FILE = new URL('db.json.tmp', FOLDER);

if (!existsSync(FILE)) write(createSeed(process.env.SEED_TASKS));

export let db = JSON.parse(readFileSync(FILE, 'utf8'));

/** Applies a change to a copy, so a failed write leaves both memory and disk as they were. */
export function change(apply) {
  const draft = structuredClone(db);
  const result = apply(draft);
  write(draft);
  db = draft;
  return result;
}

function write(data) {
  mkdirSync(FOLDER, { recursive: true });
  // Renaming is atomic, so a crash cannot leave half a file.
  writeFileSync(DRAFT_FILE, JSON.stringify(data, null, 2));
  renameSync(DRAFT_FILE, FILE);
}
