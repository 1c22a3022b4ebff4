// A typed formula. This follows marking/reading/expressions.py and expressions/printing.py.
const Expressions = (() => {
  const { Unreadable, plain, readings, parsed } = Parsing;
  const { likeness } = Comparing;
  const { patterns, tidied } = Numerals;
  const { ranks, undone } = Numerals.rules.expressions;
  const [FUNCTION, LEAF] = [4, 5];

  const isLeaf = ([name]) => name === "number" || name === "symbol";
  const rank = (tree) => (isLeaf(tree) ? LEAF : (ranks[tree[0]] ?? FUNCTION));
  const namesIn = (tree) => (isLeaf(tree) ? tree.slice(tree[0] === "symbol" ? 1 : 2) : tree.slice(1).flatMap(namesIn));
  const shape = (text) => [...text.replace(/[()*+ ]/g, "")].sort().join("");
  const isCopy = (text, blank) => blank.printed.map(shape).includes(shape(text));
  const doubted = (doubt) => ({ value: null, doubt });

  function asText(tree) {
    const [name, first] = tree;
    const side = (place, least) => (rank(tree[place]) < least ? `(${asText(tree[place])})` : asText(tree[place]));
    if (isLeaf(tree)) return first;
    if (name === "minus") return `-${side(1, 2)}`;
    if (name === "+" || name === "-") return `${side(1, 1)} ${name} ${side(2, 2)}`;
    if (name === "*" || name === "/") return side(1, name + first[0] === "*/" ? 3 : 2) + name + side(2, 3);
    return name === "^" ? `${side(1, LEAF)}^${side(2, LEAF)}` : `${name}(${asText(first)})`;
  }

  function orElse(read, instead) {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      return instead(error.message);
    }
  }

  function isAnswer(text, blank) {
    if (text === undone || isCopy(text, blank)) return false;
    return likeness(parsed(blank.answer, blank), parsed(text, blank), blank) === "same";
  }

  function doubtOfForm(tree, key, blank) {
    if (isCopy(asText(tree), blank)) return "";
    const isUnasked = (name) => blank.names.includes(name) && !blank.terms.includes(name);
    if (blank.terms.length && namesIn(tree).some(isUnasked)) return "other_symbols";
    return blank.printed.length && shape(asText(tree)) !== shape(asText(key)) ? "other_form" : "";
  }

  function judged(found, key, blank, isNamedRight) {
    const [usual, ...others] = found.flatMap(({ likely }) => likely);
    if (others.some((other) => likeness(usual, other, blank) !== "same")) return doubted("two_readings");
    const [value, alike] = [asText(usual), likeness(key, usual, blank)];
    let doubt = alike === "near" && value.includes(".") ? "rounded_formula" : "";
    if (alike === "same") doubt = doubtOfForm(usual, key, blank);
    else if (alike === "unsure") doubt = "partly_undefined";
    else if (isNamedRight || found[0].unlikely.some((each) => likeness(key, each, blank) === "same")) doubt = "needs_brackets";
    return doubt ? doubted(doubt) : { value, doubt };
  }

  function readSides(sides, key, blank) {
    const named = sides.length > 1 ? orElse(() => readings(sides.shift(), blank).likely, () => []) : [];
    const isNamedRight = named.some((each) => likeness(key, each, blank) === "same");
    const isUndone = patterns.undoneDerivative.test(sides.at(-1).trim()) && !isNamedRight;
    return orElse(
      () => judged(sides.toReversed().map((each) => readings(each, blank, blank.hasOtherLogs)), key, blank, isNamedRight),
      (reason) => (isUndone ? { value: undone, doubt: "" } : doubted(reason)),
    );
  }

  function read(typed, blank) {
    const [text, key] = [tidied(typed), parsed(blank.answer, blank)];
    const reading = readSides(plain(typed).split("="), key, blank);
    const mayBeCell = patterns.bareNumber.test(text) && namesIn(key).some((name) => patterns.cellName.test(name));
    const mayBeMade = mayBeCell || patterns.spreadsheetMade.test(text) || patterns.date.test(text);
    const isMeant = reading.value && (/[a-z]/i.test(reading.value) || isAnswer(reading.value, blank));
    return mayBeMade && !isMeant ? doubted("spreadsheet") : reading;
  }

  return { read, isAnswer, isUndone: (text) => text === undone };
})();
