// Knows when a page has come to rest, and keeps long timers from firing at chance moments.
// Each frame keeps its own count, and the top window asks them all.

const SHORT_MS = 1000;
const LONGEST_MS = 30000;
const POLLING_MS = 250;
const COUNTDOWN_MS = 12000;
const MOST_TICKS = 12;
const MAX_CHAIN = 3;
const MAX_REPEATS = 5;
const realTimeout = window.setTimeout.bind(window);
const realClear = window.clearTimeout.bind(window);
const realInterval = window.setInterval.bind(window);
const realFrame = window.requestAnimationFrame.bind(window);
const realCancelFrame = window.cancelAnimationFrame.bind(window);

const shortTimers = new Map();
const heldTimers = new Map();
const heldIntervals = new Map();
const idleWaits = new Map();
const pendingFrames = new Set();
const tickers = new Set(settings.tickers);
const repeats = new Map();
const flashed = new Set();
const listening = new WeakSet();
let chain = 0;
let changes = 0;
let stores = 0;
let downloads = 0;
let working = 0;
let leaving = false;
let wasUsed = false;

function chained(depth, callback, ...values) {
  chain = depth;
  try {
    callback(...values);
  } finally {
    chain = 0;
  }
}

// A timer that keeps re-arming itself is a ticker, and nobody waits for a ticker.
window.setTimeout = (callback, delay = 0, ...rest) => {
  if (typeof callback !== 'function') return realTimeout(callback, delay);
  const depth = chain + 1;
  const kind = delay >= POLLING_MS ? hash(`${delay}|${callback}`) : '';
  if (kind && repeats.get(kind) >= (depth > 1 ? MAX_CHAIN : MAX_REPEATS)) tickers.add(kind);
  const fire = () => {
    for (const timers of [shortTimers, heldTimers, heldIntervals]) timers.delete(id);
    if (kind && ![...shortTimers.values()].includes(kind)) repeats.set(kind, (repeats.get(kind) ?? 0) + 1);
    chained(depth, callback, ...rest);
  };
  const held = settings.holdTimers && (delay > SHORT_MS || tickers.has(kind));
  const id = realTimeout(held ? () => {} : fire, delay);
  if (held && wasUsed && delay <= SHORT_MS) heldIntervals.set(id, { fire, ticks: MOST_TICKS });
  if (depth <= MAX_CHAIN) {
    if (held && delay <= LONGEST_MS) heldTimers.set(id, { fire, delay });
    else if (!(delay > SHORT_MS) && !tickers.has(kind)) shortTimers.set(id, kind);
    if (settings.holdTimers && shortTimers.has(id) && !wasUsed && delay >= POLLING_MS) idleWaits.set(id, { fire, due: performance.now() + delay });
  }
  return id;
};
window.clearTimeout = window.clearInterval = (id) => {
  for (const timers of [shortTimers, heldTimers, heldIntervals]) timers.delete(id);
  realClear(id);
};
window.setInterval = (callback, delay, ...rest) => {
  if (!(settings.holdTimers && delay >= POLLING_MS && typeof callback === 'function')) return realInterval(callback, delay, ...rest);
  const kind = hash(`every ${delay}|${callback}`);
  // Some libraries make a single delay of an interval, so the first tick is waited for until one proves to go on.
  const id = realInterval(() => {
    if (!shortTimers.delete(id)) return;
    realTimeout(() => heldIntervals.has(id) && tickers.add(kind));
    callback(...rest);
  }, delay);
  if (delay <= SHORT_MS && !tickers.has(kind)) shortTimers.set(id, kind);
  // One that an action started may be counting down to something. One that the page started only repeats.
  const ticks = wasUsed ? Math.min(Math.floor(COUNTDOWN_MS / delay), MOST_TICKS) : 1;
  if (delay <= LONGEST_MS) heldIntervals.set(id, { fire: () => callback(...rest), ticks: Math.max(ticks, 1) });
  return id;
};

window.requestAnimationFrame = (callback) => {
  const depth = chain + 1;
  const id = realFrame((time) => (pendingFrames.delete(id), chained(depth, callback, time)));
  if (depth <= MAX_CHAIN) pendingFrames.add(id);
  return id;
};
window.cancelAnimationFrame = (id) => (pendingFrames.delete(id), realCancelFrame(id));

function around(owner, names, wrapper) {
  for (const name of names) {
    const original = owner[name];
    owner[name] = function (...values) {
      return wrapper.call(this, () => original.apply(this, values), ...values);
    };
  }
}

function workingUntil(target, ...events) {
  working++;
  Promise.any(events.map((name) => new Promise((end) => target.addEventListener(name, end)))).then(() => working--);
  return target;
}

around(IDBObjectStore.prototype, ['add', 'put', 'delete', 'clear'], (call) => (stores++, call()));
around(IDBCursor.prototype, ['update', 'delete'], (call) => (stores++, call()));
around(IDBFactory.prototype, ['open'], (call) => workingUntil(call(), 'success', 'error', 'blocked'));
around(IDBDatabase.prototype, ['transaction'], (call) => workingUntil(call(), 'complete', 'abort'));
// A long poll's body may never end, so this counts only for a few frames.
let reading = 0;
around(Response.prototype, ['json', 'text', 'blob'], (call) => (reading++, call().finally(() => reading--)));
around(Blob.prototype, ['text', 'arrayBuffer'], (call) => (working++, call().finally(() => working--)));
around(FileReader.prototype, ['readAsText', 'readAsArrayBuffer'], function (call) {
  call();
  workingUntil(this, 'loadend');
});
around(EventTarget.prototype, ['addEventListener'], function (call, type) {
  if (type === 'click' && this instanceof Element) listening.add(this);
  return call();
});
// Going back passes through the browser, and nothing in the page is due meanwhile.
around(History.prototype, ['back', 'forward', 'go'], (call) => {
  const done = new EventTarget();
  const end = () => done.dispatchEvent(new Event('end'));
  addEventListener('popstate', end, { once: true });
  realTimeout(end, 2 * SHORT_MS);
  workingUntil(done, 'end');
  return call();
});
// Goes back to an entry of the history, if that loads no page.
api.returnTo = (key) => {
  const entry = navigation?.entries().find((each) => each.key === key && each.sameDocument);
  if (!entry) return;
  // The call does not wait for it, since an app may answer by loading a page.
  working++;
  navigation.traverseTo(key).committed.catch(() => {}).finally(() => working--);
};
api.listens = (element) => listening.has(element);
navigation?.addEventListener('navigate', (event) => {
  if (event.downloadRequest !== null) downloads++;
  if (event.destination.sameDocument || event.downloadRequest !== null) return;
  realTimeout(() => (leaving = !event.defaultPrevented && !navigation.transition));
});

const added = new Set();
const observer = new MutationObserver((records) => {
  changes++;
  for (const record of records) {
    for (const node of record.type === 'childList' ? record.addedNodes : [record.target]) {
      if (added.size < 30 && record.type !== 'attributes') added.add(node);
    }
  }
  realFrame(noteFlashes);
});
function watchChanges(root) {
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}
watchChanges(document);

function noteFlashes() {
  for (const node of added) {
    const element = isElement(node) ? node : node.parentElement;
    if (!element?.checkVisibility() || flashed.size > 200 || element.textContent.length > 1000) continue;
    const text = tidy(element.innerText);
    if (text && text.length <= 300) flashed.add(text);
  }
  added.clear();
}

const runningAnimations = () =>
  allRoots().flatMap((root) => root.getAnimations()).filter((one) => one.playState === 'running' && one.playbackRate);

function finishAnimations() {
  const short = runningAnimations().filter((one) => one.effect?.getComputedTiming().endTime <= SHORT_MS);
  for (const animation of short) animation.finish();
  return short.length;
}

// An app that has drawn nothing yet may be busy where we cannot see, as with a service worker.
let blankFrames = 0;
function isStarting() {
  if (blankFrames > 600 || !document.scripts.length) return false;
  const shows = (element) => element.checkVisibility({ visibilityProperty: true }) && (ownText(element) || element.matches(NATIVE));
  const draws = (element) => shows(element) || childrenOf(element).some(draws);
  blankFrames = document.body && draws(document.body) ? Infinity : blankFrames + 1;
  return blankFrames <= 600;
}

function storedData() {
  try {
    return JSON.stringify([localStorage, sessionStorage].map((storage) => Object.entries(storage).sort())) + document.cookie;
  } catch {
    return ''; // An error page has no storage.
  }
}

api.ignore = (kinds) => {
  for (const kind of kinds) tickers.add(kind);
  for (const [id, kind] of shortTimers) if (tickers.has(kind)) shortTimers.delete(id);
};
api.activity = () => ({
  changes,
  reading,
  waiting: shortTimers.size + pendingFrames.size + working + (document.readyState !== 'complete'),
});
// What a page waits for as it loads, such as a bar that fades, need not take its time once the network is silent.
const onlyIdles = () => shortTimers.size > 0 && [...shortTimers.keys()].every((id) => idleWaits.has(id)) && api.activity().waiting === shortTimers.size;
api.hurry = () => {
  const [id] = [...shortTimers.keys()].filter((each) => idleWaits.has(each)).sort((a, b) => idleWaits.get(a).due - idleWaits.get(b).due);
  if (!id) return;
  realClear(id);
  realTimeout(idleWaits.get(id).fire);
  idleWaits.delete(id);
};
api.report = () => {
  noteFlashes();
  const seen = { flashed: [...flashed], stores, downloads, timers: heldTimers.size, intervals: heldIntervals.size, tickers: [...tickers], leaving };
  flashed.clear();
  [stores, downloads, leaving] = [0, 0, false];
  return seen;
};

// A background task runs only when the page has nothing else to do, however busy the machine is.
const nextFrame = () => new Promise((resolve) => (realFrame(resolve), realTimeout(resolve, 250)));
const nextLull = () => new Promise((resolve) => (scheduler.postTask(resolve, { priority: 'background' }), realTimeout(resolve, 1000)));

// Resolves after a frame in which nothing changed and nothing is due. Caps count frames, not seconds.
api.rest = async (knownTickers = [], mayHurry = false) => {
  let idles = false;
  for (const view of allWindows()) view.__px.ignore(knownTickers);
  const total = (part) => allWindows().reduce((sum, view) => sum + view.__px.activity()[part], 0);
  for (let restless = 0, frames = 0; restless < 60 && frames < 400; frames++) {
    const before = total('changes');
    await nextFrame();
    await nextLull();
    if (isStarting()) {
      frames--;
      continue;
    }
    const moved = finishAnimations() || total('changes') !== before;
    const waiting = total('waiting') || (frames < 30 && total('reading'));
    idles = mayHurry && !moved && !wasUsed && onlyIdles() && !total('reading');
    if ((!moved && !waiting) || idles) break;
    restless += moved && !waiting ? 1 : 0;
  }
  if (!idles) noteFurniture();
  const reports = allWindows().map((view) => view.__px.report());
  return {
    idles,
    flashed: reports.flatMap((report) => report.flashed),
    tickers: reports.flatMap((report) => report.tickers),
    downloads: reports.some((report) => report.downloads),
    entry: navigation?.currentEntry?.key ?? '',
    stores: reports.some((report) => report.stores),
    timers: reports.some((report) => report.timers),
    intervals: reports.some((report) => report.intervals),
    leaving: reports.some((report) => report.leaving),
    storage: location.protocol.startsWith('http') ? hash(storedData()) : null,
  };
};
for (const type of ['pointerdown', 'keydown', 'input']) addEventListener(type, () => ((wasUsed = true), repeats.clear()), true);

// Whether the page says that it is waiting: a spinner, a busy mark, or a text that trails off.
api.looksBusy = () =>
  everywhere('[aria-busy=true], progress:indeterminate, [role=progressbar]:not([aria-valuenow])').some(isShown) ||
  runningAnimations().some((one) => one.effect?.getComputedTiming().endTime === Infinity) ||
  shownElements().some((element) => /^.{1,40}(…|\.\.\.)$/.test(ownText(element)) && !closest(element, 'a, button:enabled'));

api.fireHeldTimers = () => {
  repeats.clear();
  for (const [id, timer] of [...heldTimers].sort((a, b) => a[1].delay - b[1].delay)) {
    if (heldTimers.delete(id)) realTimeout(timer.fire);
  }
};
api.tickIntervals = async () => {
  for (let round = 0; round < MOST_TICKS; round++) {
    const due = [...heldIntervals.values()].filter(({ ticks }) => round < ticks);
    if (!due.length) return;
    for (const { fire } of due) realTimeout(fire);
    await new Promise((resolve) => realTimeout(resolve));
    await nextLull();
  }
};
api.tick = () => Promise.all(allWindows().map((view) => view.__px.tickIntervals()));

// As if the user had waited.
api.passTime = () => allWindows().forEach((view) => view.__px.fireHeldTimers());
