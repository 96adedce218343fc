// A model takes longer over a step than a person, and would miss every toast. So timers of a second or more
// run on a clock that only the user's actions move.
(() => {
  const LONG_MS = 1000;
  const { setTimeout: realTimeout, setInterval: realInterval, clearTimeout: realClear } = window;
  const timers = new Map();
  let now = 0;

  const start = (real, repeats) => (callback, delay, ...rest) => {
    if (typeof callback !== 'function' || !(delay >= LONG_MS)) return real(callback, delay, ...rest);
    const id = realTimeout(() => {}); // Only to take an id that no real timer has.
    timers.set(id, { due: now + Number(delay), every: repeats && Number(delay), fire: () => callback(...rest) });
    return id;
  };
  window.setTimeout = start(realTimeout, false);
  window.setInterval = start(realInterval, true);
  window.clearTimeout = window.clearInterval = (id) => {
    timers.delete(id);
    realClear(id);
  };

  const pass = (ms) => {
    const end = now + ms;
    for (;;) {
      const [id, timer] = [...timers].sort((a, b) => a[1].due - b[1].due)[0] ?? [];
      if (!timer || timer.due > end) break;
      now = timer.due;
      if (timer.every) timer.due += timer.every;
      else timers.delete(id);
      try {
        timer.fire();
      } catch (error) {
        reportError(error);
      }
    }
    now = end;
  };
  Object.defineProperty(window, '__pxPass', { value: pass });
})();
