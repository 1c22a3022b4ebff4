// The one rule for whether a response fills a blank rightly. This follows acceptance.py.
const Acceptance = (() => {
  // So that a response on the very edge of the range is not lost to binary floats.
  const EDGE = 1 + 1e-9;

  const flat = (value) => [value].flat(Infinity);

  function scaledTo(found, wanted) {
    const sizes = wanted.map(Math.abs);
    const largest = sizes.indexOf(Math.max(...sizes));
    if (!found[largest]) return found;
    return found.map((cell) => (cell * wanted[largest]) / found[largest]);
  }

  // The response has the answer's shape, as every reading does.
  function accepts(blank, response) {
    if (blank.kind === "expression") return Expressions.isAnswer(response, blank);
    if (["choice", "letters", "word"].includes(blank.kind)) return response === blank.answer;
    if (blank.bounds) return blank.bounds[0] <= response && response <= blank.bounds[1];
    const [wanted, widths] = [flat(blank.answer), flat(blank.tolerance)];
    const found = blank.kind === "direction" ? scaledTo(flat(response), wanted) : flat(response);
    return found.every((cell, index) => Math.abs(cell - wanted[index]) <= EDGE * widths[index]);
  }

  return { accepts, flat };
})();
