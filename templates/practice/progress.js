// What the student has done on each variant. Without storage, it lasts until the page closes.
const Progress = (() => {
  const PREFIX = "mlgen-practice:";
  // What storage would not take.
  const unsaved = new Map();

  function stored(key) {
    try {
      return JSON.parse(localStorage.getItem(PREFIX + key));
    } catch {
      return null;
    }
  }

  // A variant's record: `parts` and `steps` by position, `isSolved` and `wasHelped`.
  function load(key) {
    const record = unsaved.get(key) ?? stored(key);
    return Array.isArray(record?.parts) && Array.isArray(record.steps) ? record : null;
  }

  function save(key, record) {
    try {
      localStorage.setItem(PREFIX + key, JSON.stringify(record));
      unsaved.delete(key);
    } catch {
      unsaved.set(key, record);
      document.getElementById("unsaved").hidden = false;
    }
  }

  function forget(keys) {
    unsaved.clear();
    try {
      for (const key of keys) localStorage.removeItem(PREFIX + key);
    } catch {
      // Nothing was stored.
    }
  }

  // The position of the first variant from `start`, going round, that is not solved.
  function nextUnsolved(keys, start, count = keys.length) {
    const positions = Array.from({ length: count }, (_, step) => (start + step) % keys.length);
    return positions.find((each) => !load(keys[each])?.isSolved) ?? start % keys.length;
  }

  // Where to pick a family up: the unfinished variant worked on last, or else the next unsolved.
  function resumed(keys) {
    const times = keys.map((key) => load(key)?.time ?? 0);
    return nextUnsolved(keys, Math.max(times.indexOf(Math.max(...times)), 0));
  }

  return { load, save, forget, nextUnsolved, resumed };
})();
