// Whether two formulas agree at the marker's own points. This follows expressions/comparing.py.
const Comparing = (() => {
  const rules = Numerals.rules.expressions;
  const OPERATIONS = {
    "+": (a, b) => a + b,
    "-": (a, b) => a - b,
    "*": (a, b) => a * b,
    "/": (a, b) => a / b,
    "^": (a, b) => a ** b,
    minus: (a) => -a,
    ln: Math.log,
    sigmoid: (a) => 1 / (1 + Math.exp(-a)),
  };
  const CONSTANTS = { e: Math.E, pi: Math.PI };

  const total = (numbers) => numbers.reduce((sum, each) => sum + each, 0);
  const isWhole = (value) => Number.isInteger(value) && Math.abs(value) < 1e9;
  const given = (value) => ({
    value: Number.isFinite(value) ? value : 1,
    error: isWhole(value) ? 0 : rules.rounding * Math.abs(value),
  });

  function applied(name, inputs) {
    const [operation, values] = [OPERATIONS[name] ?? Math[name], inputs.map(({ value }) => value)];
    const [value, carried] = [operation(...values), total(inputs.map(({ error }) => error))];
    const moved = inputs.map((each, place) => operation(...values.with(place, each.value + each.error)));
    const isExact = carried === 0 && isWhole(value) && rules.keepsWhole.includes(name);
    const own = isExact ? 0 : rules.rounding * Math.abs(value) + 1e-300;
    const error = total(moved.map((each) => Math.abs(each - value))) + own;
    const isOffDomain = Number.isNaN(value) && Number.isFinite(carried) && name !== "/";
    if (values.some(Number.isNaN) || isOffDomain) return { value: NaN, error: Infinity };
    return Number.isFinite(error + carried) ? { value, error } : { value: 1, error: Infinity };
  }

  function valueAt([name, ...operands], blank, point) {
    if (name === "number") return given(Number(operands[0]));
    if (name !== "symbol") return applied(name, operands.map((each) => valueAt(each, blank, point)));
    const symbol = blank.symbols[blank.names.indexOf(operands[0])];
    if (symbol?.means) return valueAt(symbol.means, blank, point);
    return given(symbol ? symbol.points[point] : CONSTANTS[operands[0]]);
  }

  function likeness(wanted, found, blank) {
    const points = Array.from({ length: rules.points }, (_, point) => {
      const [key, other] = [wanted, found].map((tree) => valueAt(tree, blank, point));
      const [gap, size] = [Math.abs(key.value - other.value), Math.abs(key.value)];
      return { gap, size, error: key.error + other.error, hasKey: Number.isFinite(key.error), other };
    });
    const count = (test) => points.filter(test).length;
    if (count(({ gap, error }) => gap > rules.headroom * error)) {
      return 2 * count(({ gap, size }) => gap <= rules.near * size) > count(({ hasKey }) => hasKey) ? "near" : "different";
    }
    const sizes = points.filter(({ hasKey }) => hasKey).map(({ size }) => size).sort((a, b) => a - b);
    const usual = sizes[sizes.length >> 1] || 1;
    const isEnough = count(({ error, size }) => error <= rules.sharp * (size + usual)) >= rules.fewestPoints;
    return isEnough && !count(({ hasKey, other }) => hasKey && Number.isNaN(other.value)) ? "same" : "unsure";
  }

  return { likeness };
})();
