// What a student typed in one blank, as a value of its kind. This follows marking/reading.py.
// A reading's `value` is null if nothing could be read. Its `doubt`, a reason not to call it
// wrong, is the name of a sentence in en.toml.
const Reading = (() => {
  const { accepts, flat } = Acceptance;
  const LONGEST_ANSWER = 1000;
  const LONGEST_NUMBER = 120;
  const NO_ANSWER = ["", "-", "--"];
  const POWERS_OF_TEN = Array.from({ length: 12 }, (_, power) => Number(`1e${power + 1}`));
  const UNIT_RATIOS = [...POWERS_OF_TEN, 60, 3600, 2 ** 10, 2 ** 20, 2 ** 30];
  const DATE_SERIALS = [43831, 54788];
  // A comma between digits is a decimal comma, or it parts two entries: the count tells which.
  const SEPARATORS = [/[\s;&]+|,(?!\d)|(?<!\d),/, /[\s;&,]+/];

  const reading = (value, doubt = "") => ({ value, doubt });
  const numeralIn = (text) => (text.length <= LONGEST_NUMBER ? Numerals.read(text) : null);

  // The readings differ a hundredfold or more, so the size of the answer tells them apart.
  function likeliest(values, wanted) {
    const size = (value) => Math.log(Math.abs(value) || 1);
    const remoteness = (value) => Math.abs(size(value) - size(wanted));
    return values.reduce((best, value) => (remoteness(value) < remoteness(best) ? value : best));
  }

  function readNumber(text, blank) {
    const isBracketed = ["()", "[]"].includes(text.slice(0, 1) + text.slice(-1));
    const numeral = numeralIn(isBracketed ? text.slice(1, -1).trim() : text);
    if (!numeral) return reading(null, "not_a_number");
    const asTyped = numeral.isPercent && blank.asksForPercent ? numeral.values : [];
    const value = likeliest([...Numerals.plainValues(numeral), ...asTyped], blank.answer);
    return reading(value, accepts(blank, value) ? "" : doubtAbout(value, numeral, text, blank));
  }

  function doubtAbout(value, numeral, text, blank) {
    const rightTimes = (factor) =>
      blank.answer !== 0 && accepts(blank, Numerals.withoutNoise(value * factor));
    const inOtherUnit = (ratio) => rightTimes(ratio) || rightTimes(1 / ratio);
    const size = Math.abs(blank.answer);
    if (numeral.isPercent && rightTimes(100)) return "stray_percent";
    if (size <= 1 && Math.abs(value) > 1 && rightTimes(0.01)) return "missing_percent";
    if (numeral.unit && UNIT_RATIOS.some(inOtherUnit)) return "other_unit";
    if (/^-?[1-9]\d{0,2}\.\d{3}$/.test(text) && rightTimes(1000)) return "thousands";
    if (text.startsWith("(") && rightTimes(-1)) return "brackets";
    const isSerial = /^\d+$/.test(text) && DATE_SERIALS[0] <= value && value <= DATE_SERIALS[1];
    return isSerial && size < 1000 ? "date_serial" : "";
  }

  // The entries as a value of the blank's shape, or null.
  function cellValues(entries, blank) {
    const numerals = entries.map(numeralIn);
    if (numerals.some((numeral) => !numeral || numeral.unit)) return null;
    const next = (wanted) => likeliest(Numerals.plainValues(numerals.shift()), wanted);
    return blank.answer.map((item) => (Array.isArray(item) ? item.map(next) : next(item)));
  }

  function readCells(typed, blank) {
    const isMatrix = blank.kind === "matrix";
    const size = flat(blank.answer).length;
    let text = typed.split(/[=≈∝] ?(?=[()[\]{}<>⟨⟩])/).at(-1).replace(/^=/, "");
    text = text.replace(/ ?([/=]) ?/g, "$1").replaceAll(" %", "%");
    if (!isMatrix) text = text.replace(/(?<=[)\]])(\^?t|')$/, "");
    const candidates = SEPARATORS.map((separator) => {
      const rows = text
        .split(/[()[\]{}<>⟨⟩;|\n]/)
        .map((row) => row.split(separator).filter(Boolean))
        .filter((row) => row.length);
      const allHave = (length) => rows.every((row) => row.length === length);
      const fits = !isMatrix || [blank.answer[0].length, size, 1].some(allHave);
      return fits && rows.flat().length === size ? cellValues(rows.flat(), blank) : null;
    }).filter(Boolean);
    if (!candidates.length) return reading(null, "not_cells");
    return reading(candidates.find((each) => accepts(blank, each)) ?? candidates[0]);
  }

  function readText(typed, blank) {
    if (typed.length > LONGEST_ANSWER) return reading(null, "too_long");
    const text = Numerals.tidied(typed);
    if (NO_ANSWER.includes(text)) return reading(null);
    if (Numerals.looksLikeDate(text)) return reading(null, "date");
    return Array.isArray(blank.answer) ? readCells(text, blank) : readNumber(text, blank);
  }

  // A box for each entry. The first may instead hold them all, as when a vector is pasted.
  function readBoxes(boxes, blank) {
    const entries = boxes.map(Numerals.tidied);
    const isOneNumber = numeralIn(entries[0]) && !entries[0].includes("=");
    if (!isOneNumber && entries.slice(1).every((entry) => !entry)) return readText(boxes[0], blank);
    const value = cellValues(entries, blank);
    return reading(value, value ? "" : "not_cells");
  }

  // `boxes` holds the text of each of the blank's boxes; for a choice, the option's number.
  function read(boxes, blank) {
    if (blank.kind === "choice") return reading(blank.options[boxes[0]] ?? null);
    return boxes.length > 1 ? readBoxes(boxes, blank) : readText(boxes[0], blank);
  }

  return { read };
})();
