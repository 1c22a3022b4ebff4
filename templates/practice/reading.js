// What a student typed in one blank, as a value of its kind. This follows marking/reading/.
// A reading's `value` is null if nothing could be read. Its `doubt`, a reason not to call it
// wrong, is the name of a sentence in en.toml.
const Reading = (() => {
  const { accepts, flat } = Acceptance;
  const { rules, patterns, everywhere, withoutNoise } = Numerals;
  const SEPARATORS = rules.separators.map((source) => new RegExp(source));
  const REWRITES = rules.rewrites.map(([source, result]) => [everywhere(source), result]);

  const reading = (value, doubt = "") => ({ value, doubt });
  const inPlainNotation = (typed) =>
    REWRITES.reduce((text, [pattern, result]) => text.replace(pattern, result), typed).trim();

  // The readings differ a thousandfold, so the size of the answer tells them apart.
  function likeliest(values, wanted) {
    const size = (value) => Math.log(Math.abs(value) || 1);
    const remoteness = (value) => Math.abs(size(value) - size(wanted));
    return values.reduce((best, value) => (remoteness(value) < remoteness(best) ? value : best));
  }

  // What the words after a number multiply it by; null if that cannot be told.
  function factorOf(words, { factors, nouns }) {
    const terms = words.replace(everywhere(patterns.ending), "").matchAll(everywhere(patterns.term));
    let product = 1;
    for (const [, per, word] of terms) {
      const term = per ? `/${word}` : word;
      if (Object.hasOwn(factors, term)) product *= factors[term];
      else if (!nouns.includes(word) && !rules.nouns.includes(word)) return null;
    }
    return words.endsWith("^2") && product !== 1 ? null : product;
  }

  function readNumber(text, blank) {
    const forms = patterns.restated.exec(text)?.slice(1).map((form) => readNumber(form, blank));
    if (forms) {
      const areRight = forms.every(({ value }) => value !== null && accepts(blank, value));
      return areRight ? forms[0] : reading(null, "not_a_number");
    }
    const numeral = Numerals.read(text.replace(patterns.inBrackets, "$1$2"));
    if (!numeral) return reading(null, "not_a_number");
    const factor = factorOf(numeral.unit, blank);
    if (factor === null) return reading(null, "unknown_unit");
    const values = blank.asksForPercent ? numeral.values : Numerals.plainValues(numeral);
    const value = likeliest(values.map((each) => withoutNoise(each * factor)), blank.answer);
    return reading(value, accepts(blank, value) ? "" : doubtAbout(value, numeral, text, blank));
  }

  function doubtAbout(value, numeral, text, blank) {
    const rightTimes = (factor) => blank.answer !== 0 && accepts(blank, withoutNoise(value * factor));
    const size = Math.abs(blank.answer);
    if (numeral.isPercent && rightTimes(100)) return "stray_percent";
    if (numeral.isPercent && rightTimes(0.01)) return "other_unit";
    if (size <= 1 && Math.abs(value) > 1 && rightTimes(0.01)) return "missing_percent";
    if (numeral.unit && rightTimes(1 / blank.size)) return "other_unit";
    if (/^-?[1-9]\d{0,2}\.\d{3}$/.test(text) && rightTimes(1000)) return "thousands";
    if (text.startsWith("(") && rightTimes(-1)) return "brackets";
    if (patterns.shortDate.test(text)) return "date";
    return /^\d+$/.test(text) && size < 1000 && isCountOfDays(value) ? "date_serial" : "";
  }

  function isCountOfDays(value) {
    const [of1930, of2020, of2050] = rules.days;
    if (value < of1930 || value >= of2050) return false;
    return value >= of2020 || new Date(Date.UTC(1899, 11, 30 + value)).getUTCDate() === 1;
  }

  // The entries as a value of the blank's shape, or null.
  function cellValues(entries, blank) {
    const numerals = entries.map(Numerals.read);
    if (numerals.some((numeral) => !numeral || numeral.unit)) return null;
    const next = (wanted) => likeliest(Numerals.plainValues(numerals.shift()), wanted);
    return blank.answer.map((item) => (Array.isArray(item) ? item.map(next) : next(item)));
  }

  function readCells(typed, blank) {
    const isMatrix = blank.kind === "matrix";
    const size = flat(blank.answer).length;
    const working = patterns.working.exec(typed)?.[0];
    const hasWorking = working !== undefined && !Numerals.holdsOtherAnswer(working);
    let text = hasWorking ? typed.slice(working.length + 1) : typed;
    text = text.replace(/ ?([/=]) ?/g, "$1").replaceAll(" %", "%");
    if (!isMatrix) text = text.replace(/(?<=[)\]])(\^?t|')$/, "");
    const candidates = SEPARATORS.map((separator) => {
      const rows = text
        .split(patterns.rowEnd)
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
    if (typed.length > rules.longestAnswer) return reading(null, "too_long");
    const text = Numerals.tidied(typed);
    if (patterns.noAnswer.test(text)) return reading(null);
    if (patterns.date.test(text)) return reading(null, "date");
    return (Array.isArray(blank.answer) ? readCells : readNumber)(inPlainNotation(text), blank);
  }

  // A word that also means "no answer", such as "none", counts only where it is right.
  function readWord(typed, blank) {
    if (typed.length > rules.longestAnswer) return reading(null, "too_long");
    const text = Numerals.tidied(typed);
    if (Spelling.isRight(text, blank.spellings)) return reading(blank.answer);
    if (patterns.noAnswer.test(text)) return reading(null);
    if (Spelling.isNear(text, blank.spellings)) return reading(null, "near_miss");
    return reading(Spelling.withoutArticle(text) || null);
  }

  function readExpression(typed, blank) {
    if (typed.length > rules.longestAnswer) return reading(null, "too_long");
    const found = Expressions.read(typed, blank);
    return found.value === null && patterns.noAnswer.test(Numerals.tidied(typed)) ? reading(null) : found;
  }

  // A box for each entry. The first may instead hold them all, as when a vector is pasted.
  function readBoxes(boxes, blank) {
    const entries = boxes.map((box) => inPlainNotation(Numerals.tidied(box)));
    const isOneNumber = Numerals.read(entries[0]) && !entries[0].includes("=");
    if (!isOneNumber && entries.slice(1).every((entry) => !entry)) return readText(boxes[0], blank);
    const value = cellValues(entries, blank);
    return reading(value, value ? "" : "not_cells");
  }

  // `boxes` holds the text of each of the blank's boxes; for options, the numbers of those ticked.
  function read(boxes, blank) {
    if (blank.kind === "choice") return reading(blank.options[boxes[0]] ?? null);
    if (blank.kind === "letters") return reading(boxes.map((box) => blank.options[box]).join("") || null);
    if (blank.kind === "expression") return readExpression(boxes[0], blank);
    if (blank.kind === "word") return readWord(boxes[0], blank);
    return boxes.length > 1 ? readBoxes(boxes, blank) : readText(boxes[0], blank);
  }

  return { read };
})();
