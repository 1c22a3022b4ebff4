// Tidied text, held against a word's right spellings. This follows marking/reading/words.py.
const Spelling = (() => {
  const { rules, patterns, everywhere } = Numerals;

  const plain = (text) =>
    text
      .replace(everywhere(patterns.quotesAndStop), "")
      .replace(everywhere(patterns.hyphen), " ")
      .replace(/\s+/g, " ")
      .trim();
  const bare = (words) => words.replace(patterns.article, "");
  const squeezed = (words) => [words, bare(words)].map((each) => each.replaceAll(" ", ""));

  // At most so many letters added, dropped, changed or swapped with the next.
  function differBy(one, other, typos) {
    while (one && one[0] === other[0]) [one, other] = [one.slice(1), other.slice(1)];
    if (!(one && other && typos)) return Math.max(one.length, other.length) <= typos;
    const steps = [[1, 0], [0, 1], [1, 1]];
    if (one[0] === other[1] && one[1] === other[0]) steps.push([2, 2]);
    return steps.some(([mine, theirs]) => differBy(one.slice(mine), other.slice(theirs), typos - 1));
  }

  function areAlike(typed, wanted, isWholeAnswer) {
    const [shorter, longer] = wanted.length < typed.length ? [wanted, typed] : [typed, wanted];
    const stem = shorter.replace(patterns.singularEnding, "");
    const mayBeStem = stem.length >= rules.shortestStem && (isWholeAnswer || shorter === wanted);
    if (mayBeStem && longer.startsWith(stem)) return true;
    // A prefix, as in "unsupervised", makes another word.
    if (longer.endsWith(shorter) && longer.length > shorter.length + 1) return false;
    return differBy(typed, wanted, rules.typoLengths.filter((each) => wanted.length >= each).length);
  }

  // Whether some run of the typed words is the spelling, or nearly.
  function holds(words, spelling) {
    const wanted = bare(spelling).split(patterns.punctuation);
    for (let length = 1; length <= wanted.length + 2; length += 1) {
      for (let start = 0; start + length <= words.length; start += 1) {
        const run = words.slice(start, start + length).join("");
        if (areAlike(run, wanted.join(""), words.length === length)) return true;
      }
    }
    return false;
  }

  const isRight = (text, spellings) =>
    squeezed(plain(text)).some((each) => spellings.flatMap(squeezed).includes(each));
  const isNear = (text, spellings) =>
    spellings.some((each) => holds(plain(text).split(patterns.punctuation), each));

  return { isRight, isNear, withoutArticle: (text) => bare(plain(text)) };
})();
