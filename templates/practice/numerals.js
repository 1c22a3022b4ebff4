// One number, as people type it. This follows marking/numerals.py; nothing is ever evaluated.
const Numerals = (() => {
  const pattern = (...pieces) => new RegExp(pieces.join(""), "u");
  const whole = (...pieces) => pattern("^(?:", ...pieces, ")$");
  const raw = String.raw;

  const SIGNS = new Map([..."−–—‐‑‒⁄∕÷٫٬٪’‘"].map((sign, index) => [sign, "------///.,%''"[index]]));
  const DIGITS = raw`[.,]?\d(?:[\d.,']| (?=\d{3}(?!\d)))*`;
  const NUMBER = whole(
    raw`(?:about |approx\.? |approximately |~ ?)?`,
    raw`(?<sign>[\-+]?) ?(?:[$€£¥₹৳] ?)?(?<lateSign>-?)`,
    raw`(?:(?<integer>\d+) (?=[1-9]\d? ?/))?`,
    raw`(?<top>${DIGITS})(?: ?/ ?(?<bottom>-?${DIGITS}))?`,
    raw`(?:(?:e| ?[x×*·] ?10 ?(?:\^|\*\*) ?)[({]?(?<exponent>[\-+]?\d{1,3})[)}]?)?`,
    raw` ?(?<unit>(?:[^\d.,\s].*)?)`,
  );
  const PERCENT = whole("%|per ?cent|pct|শতাংশ");
  const UNIT = whole(
    raw`(?:[\p{L}\p{Nl}\p{No}\u0980-\u09e3$€£¥₹৳°/. ]|(?<=[a-z])-(?=[a-z]))+(?:\^[23])?`,
  );
  // Words that change a number, or hedge it, and so are no unit.
  const NOT_A_UNIT = pattern(
    raw`(?<![\p{L}\p{N}_])(pi|π|e|i|sqrt|root|squared|cubed|ln|log|exp|or|not|to|over|minus|negative`,
    raw`|halves|thirds?|quarters?|(fif|six|seven|eigh|nin|ten)ths?)(?![\p{L}\p{N}_])|^/`,
  );
  const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
  const DATE = whole(
    raw`\d{1,4}([\-/.])\d\d?\1\d{1,4}(?<!\.\d{3})([t ].*)?`,
    raw`|\d\d?[\-/. ]+(?!mar[gk]|deci)${MONTH}([\-/., ]+\d+)?|${MONTH}[\-/. ]+\d+([\-/., ]+\d+)?`,
  );
  const PLAIN = /^\d*\.?\d*$/;
  const GROUPED = [
    /^[1-9]\d{0,2}([, '])(?:\d{2,3}\1)*\d{3}(?:\.\d*)?$/,
    /^[1-9]\d{0,2}([. '])(?:\d{2,3}\1)*\d{3}(?:,\d*)?$/,
  ];

  // Unicode lays out every script's digits in runs of ten, from zero.
  function asciiDigit(digit) {
    const code = digit.codePointAt(0);
    let first = code;
    while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first -= 1;
    return String((code - first) % 10);
  }

  // Lower case, with ASCII digits and signs. Line breaks stay, as they end a matrix's rows.
  function tidied(typed) {
    return typed
      .replace(/[⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+/g, "^$&")
      .replace(/[¼-¾⅐-⅞]/g, " $&")
      .normalize("NFKC")
      .replace(/[\u200b\u200e\u200f\u2060\ufeff]/g, "")
      .replace(/./gu, (character) => SIGNS.get(character) ?? character)
      .replace(/\p{Nd}/gu, asciiDigit)
      .replace(/[^\S\n]+/g, " ")
      .trim()
      .replace(/^'+/, "")
      .toLowerCase();
  }

  function decimals(digits) {
    if (digits.startsWith("-")) return decimals(digits.slice(1)).map((value) => -value);
    if (PLAIN.test(digits)) return [Number(digits)];
    const spellings = GROUPED.map((grouping) => grouping.exec(digits))
      .filter(Boolean)
      .map((found) => digits.replaceAll(found[1], "").replaceAll(",", "."));
    const withPoint = digits.replaceAll(",", ".");
    if (PLAIN.test(withPoint)) spellings.push(withPoint);
    return [...new Set(spellings)].map(Number);
  }

  const withoutNoise = (value) => Number(value.toPrecision(15));

  // Reads tidied text, or gives null. `values` has two items for 8,158: thousands, or a decimal.
  function read(text) {
    if (/[<>≤≥≠!]/.test(text)) return null;
    const found = NUMBER.exec(text.split(/[=≈∝]/).at(-1).trim().replace(/\.$/, ""));
    if (!found) return null;
    const { sign, lateSign, integer = 0, top, bottom = "1", exponent = 0, unit } = found.groups;
    const isPercent = PERCENT.test(unit);
    if (unit && !isPercent && (!UNIT.test(unit) || NOT_A_UNIT.test(unit))) return null;
    if (sign && lateSign) return null;
    const scale = (sign === "-" || lateSign ? -1 : 1) * Number(`1e${exponent}`);
    const values = decimals(top).flatMap((above) =>
      decimals(bottom)
        .filter(Boolean)
        .map((below) => withoutNoise((Number(integer) + above / below) * scale)),
    );
    if (!values.length || !values.every((value) => Math.abs(value) < 1e100)) return null;
    return { values, isPercent, unit: isPercent ? "" : unit };
  }

  function plainValues({ values, isPercent }) {
    return isPercent ? values.map((value) => withoutNoise(value / 100)) : values;
  }

  const looksLikeDate = (text) => DATE.test(text);

  return { tidied, read, plainValues, withoutNoise, looksLikeDate };
})();
