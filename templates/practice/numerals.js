// One number, as people type it. This follows marking/numerals.py; nothing is ever evaluated.
const Numerals = (() => {
  // The marker's own patterns and words, from practice/rules.py.
  const rules = JSON.parse(document.getElementById("reading").textContent);
  const patterns = Object.fromEntries(
    Object.entries(rules.patterns).map(([name, source]) => [name, new RegExp(source)]),
  );
  const everywhere = (pattern) => new RegExp(pattern, "g");

  const SIGNS = new Map([..."−–—‐‑‒⁄∕÷٫٬٪’‘"].map((sign, index) => [sign, "------///.,%''"[index]]));
  const GROUPINGS = rules.groupings.map((source) => new RegExp(source));

  // Unicode lays out every script's digits in runs of ten, from zero.
  function asciiDigit(digit) {
    const code = digit.codePointAt(0);
    let first = code;
    while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first -= 1;
    return String((code - first) % 10);
  }

  const tidied = (typed) => withPlainSigns(typed).toLowerCase().replaceAll("ß", "ss").replaceAll("ς", "σ");

  // With ASCII digits and signs. Line breaks stay, as they end a matrix's rows.
  function withPlainSigns(typed) {
    return typed
      .replace(/[⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+/g, "^$&")
      .replace(/[¼-¾⅐-⅞]/g, " $&")
      .normalize("NFKC")
      .replace(/[\u200b\u200e\u200f\u2060\ufeff]/g, "")
      .replace(/./gu, (character) => SIGNS.get(character) ?? character)
      .replace(/\p{Nd}/gu, asciiDigit)
      .replace(/[^\S\n]+/g, " ")
      .trim()
      .replace(/^'+/, "");
  }

  function decimals(digits) {
    if (digits.startsWith("-")) return decimals(digits.slice(1)).map((value) => -value);
    if (patterns.plain.test(digits)) return [Number(digits)];
    const spellings = GROUPINGS.map((grouping) => grouping.exec(digits))
      .filter(Boolean)
      .map((found) => digits.replaceAll(found[1], "").replaceAll(",", "."));
    const withPoint = digits.replaceAll(",", ".");
    if (patterns.plain.test(withPoint)) spellings.push(withPoint);
    return [...new Set(spellings)].map(Number);
  }

  const withoutNoise = (value) => Number(value.toPrecision(15));

  // Whether the text before a result hedges it, as "x = 0.4 or x" does before "= 0.5".
  function holdsOtherAnswer(working) {
    const outside = working.replaceAll("≈", "=").replace(everywhere(patterns.bracketed), "");
    return patterns.otherAnswer.test(outside);
  }

  // Reads tidied text, or gives null. `values` has two items for 8,158: thousands, or a decimal.
  function read(text) {
    if (text.length > rules.longestNumber) return null;
    const working = text.split(/[=≈∝]/);
    const found = patterns.number.exec(working.pop().trim().replace(/\.$/, ""))?.groups;
    if (!found || (found.sign && found.late_sign) || holdsOtherAnswer(working.join("="))) return null;
    const { whole = 0, top, bottom = "1", exponent = 0, currency = "" } = found;
    const unit = `${currency} ${found.unit}`.trim();
    if (patterns.notAUnit.test(unit)) return null;
    const scale = (found.sign === "-" || found.late_sign ? -1 : 1) * Number(`1e${exponent}`);
    const values = decimals(top).flatMap((above) =>
      decimals(bottom)
        .filter(Boolean)
        .map((below) => withoutNoise((Number(whole) + above / below) * scale)),
    );
    if (!values.length || !values.every((value) => Math.abs(value) < 1e100)) return null;
    return { values, isPercent: Boolean(found.percent), unit };
  }

  function plainValues({ values, isPercent }) {
    return isPercent ? values.map((value) => withoutNoise(value / 100)) : values;
  }

  return { rules, patterns, everywhere, tidied, withPlainSigns, holdsOtherAnswer, read, plainValues, withoutNoise };
})();
