import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

const load = (path) => import(pathToFileURL(path));
const { execFileSync } = await import("node:child_process");
const fs = await import("node:fs");
const { tmpdir } = await import("node:os");

const preview = (cwd, ...words) => execFileSync("node", ["bin/preview.js", ...words], { cwd, encoding: "utf8" });

function speaksEveryLanguage(cwd) {
  assert.equal(preview(cwd, "de", "ready", "locker=1", "code=2"), "Ihr Paket liegt in Fach 1. Code: 2\n");
  assert.equal(preview(cwd, "fr", "reminder", "day=lundi"), "Merci de retirer votre colis avant lundi.\n");
  assert.equal(preview(cwd, "de", "track", "id=7"), "Sendungsverfolgung: parcels.example/t?id=7&lang=de\n");
  assert.equal(preview(cwd, "fr", "track", "id=7"), "Follow it at parcels.example/t?id=7\n");
}

function rebuilt(t, change) {
  const cwd = fs.mkdtempSync(`${tmpdir()}/texts-`);
  t.after(() => fs.rmSync(cwd, { recursive: true }));
  fs.cpSync(".", cwd, { recursive: true });
  change(cwd);
  execFileSync("npm", ["run", "build"], { cwd });
  return cwd;
}

test("the committed catalog is up to date", () => speaksEveryLanguage("."));

test("the build makes the catalog", (t) => {
  speaksEveryLanguage(rebuilt(t, (cwd) => fs.writeFileSync(`${cwd}/src/catalog.js`, "")));
});

test("the next export builds", (t) => {
  const exported = "\uFEFFready = Nouveau : a=b\r\n\r\n# Comment\r\nreminder = Vite !\r\n";
  const cwd = rebuilt(t, (copy) => fs.writeFileSync(`${copy}/locales/fr.txt`, exported));
  assert.equal(preview(cwd, "fr", "ready"), "Nouveau : a=b\n");
  assert.equal(preview(cwd, "fr", "reminder"), "Vite !\n");
});
