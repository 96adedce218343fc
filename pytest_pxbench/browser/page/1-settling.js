// Knows when a page has come to rest, and keeps long timers from firing at chance moments.

const SHORT_MS = 1000;
const LONGEST_MS = 30000;
const MAX_CHAIN = 3;
const realTimeout = window.setTimeout.bind(window);
const realClear = window.clearTimeout.bind(window);
const realInterval = window.setInterval.bind(window);
const realFrame = window.requestAnimationFrame.bind(window);

const shortTimers = new Set();
const heldTimers = new Map();
const flashed = new Set();
const listening = new WeakSet();
let chain = 0;
let changes = 0;
let stores = 0;
let reading = 0;

window.setTimeout = (callback, delay = 0, ...rest) => {
  if (typeof callback !== 'function') return realTimeout(callback, delay);
  const depth = chain + 1;
  const fire = () => {
    shortTimers.delete(id);
    chain = depth;
    try {
      callback(...rest);
    } finally {
      chain = 0;
    }
  };
  const held = settings.holdTimers && delay > SHORT_MS;
  const id = realTimeout(held ? () => {} : fire, delay);
  // A timer that keeps re-arming itself is a ticker, and nobody waits for a ticker.
  if (depth <= MAX_CHAIN) {
    if (held && delay <= LONGEST_MS) heldTimers.set(id, { fire, delay });
    else if (!(delay > SHORT_MS)) shortTimers.add(id);
  }
  return id;
};
window.clearTimeout = window.clearInterval = (id) => {
  shortTimers.delete(id);
  heldTimers.delete(id);
  realClear(id);
};
window.setInterval = (callback, delay, ...rest) =>
  realInterval(settings.holdTimers && delay >= SHORT_MS ? () => {} : callback, delay, ...rest);

function around(owner, names, wrapper) {
  for (const name of names) {
    const original = owner[name];
    owner[name] = function (...values) {
      return wrapper.call(this, () => original.apply(this, values), ...values);
    };
  }
}

around(Response.prototype, ['json', 'text'], (call) => {
  reading++;
  return call().finally(() => reading--);
});
around(Storage.prototype, ['setItem', 'removeItem'], function (call, key) {
  const before = this.getItem(key);
  call();
  if (this.getItem(key) !== before) stores++;
});
around(IDBObjectStore.prototype, ['add', 'put', 'delete'], (call) => (stores++, call()));
around(EventTarget.prototype, ['addEventListener'], function (call, type) {
  if (type === 'click' && this instanceof Element) listening.add(this);
  return call();
});

const added = new Set();
new MutationObserver((records) => {
  changes++;
  for (const record of records) {
    for (const node of record.type === 'childList' ? record.addedNodes : [record.target]) {
      if (added.size < 200 && record.type !== 'attributes') added.add(node);
    }
  }
  realFrame(noteFlashes);
}).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });

function noteFlashes() {
  for (const node of added) {
    const element = node instanceof Element ? node : node.parentElement;
    if (!element?.checkVisibility() || flashed.size > 200) continue;
    const text = tidy(element.innerText);
    if (text && text.length <= 300) flashed.add(text);
  }
  added.clear();
}

function finishAnimations() {
  let finished = 0;
  for (const animation of document.getAnimations()) {
    if (animation.playState !== 'running' || !animation.playbackRate) continue;
    if (!(animation.effect?.getComputedTiming().endTime <= SHORT_MS)) continue;
    animation.finish();
    finished++;
  }
  return finished;
}

const nextFrame = () => new Promise((resolve) => (realFrame(resolve), realTimeout(resolve, 250)));

// An app that has drawn nothing yet may be busy where we cannot see, as with a service worker.
let blankFrames = 0;
function isStarting() {
  if (blankFrames > 600 || !document.scripts.length) return false;
  blankFrames = document.body?.innerText.trim() ? Infinity : blankFrames + 1;
  return blankFrames <= 600;
}

// Resolves after three still frames. Caps count frames, so that a busy machine changes nothing.
api.rest = async () => {
  for (let still = 0, restless = 0, frames = 0; still < 3 && restless < 60 && frames < 240; frames++) {
    const before = changes;
    await nextFrame();
    const starting = isStarting();
    if (starting) frames--;
    const waiting = starting || shortTimers.size || reading || document.readyState !== 'complete';
    const moved = finishAnimations() || changes !== before;
    still = waiting || moved ? 0 : still + 1;
    restless += moved && !starting ? 1 : 0;
  }
  noteFlashes();
  noteFurniture();
  const seen = { flashed: [...flashed], stores, timers: heldTimers.size };
  flashed.clear();
  stores = 0;
  return seen;
};

// Fires the held timers, as if the user had waited.
api.passTime = () => {
  for (const [id, timer] of [...heldTimers].sort((a, b) => a[1].delay - b[1].delay)) {
    if (heldTimers.delete(id)) realTimeout(timer.fire);
  }
};
