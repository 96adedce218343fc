/** Remembers what `load` gives for each key. */
export function createCache(load, { ttl = 60_000, now = Date.now } = {}) {
  const entries = new Map();
  const pending = new Map();

  async function get(key) {
    const entry = entries.get(key);
    if (entry && now() < entry.expires) return entry.value;
    if (!pending.has(key)) {
      const loading = load(key)
        .then((value) => {
          entries.set(key, { value, expires: now() + ttl });
          return value;
        })
        .finally(() => pending.delete(key));
      pending.set(key, loading);
    }
    return pending.get(key);
  }

  function forget(key) {
    entries.delete(key);
  }

  return { get, forget };
}
