// Every way to read a formula, as nested arrays. This follows expressions/tokens.py and parsing.py.
const Parsing = (() => {
  const { everywhere, withPlainSigns } = Numerals;
  const rules = Numerals.rules.expressions;
  const CLOSING = new Map(["()", "[]", "{}", "||"].map((pair) => [...pair]));
  const compiled = (rewrites) => rewrites.map(([source, result]) => [everywhere(source), result]);
  const [BEFORE, AFTER] = [rules.beforeNormalising, rules.rewrites].map(compiled);
  const rewritten = (typed, rewrites) => rewrites.reduce((text, pair) => text.replace(...pair), typed);

  // Its message names a doubt.
  class Unreadable extends Error {
    constructor(reason = "not_a_formula") {
      super(reason);
    }
  }

  const plain = (typed) =>
    rewritten(withPlainSigns(rewritten(typed, BEFORE).normalize("NFKC")).normalize("NFD"), AFTER).trim();

  function tokens(text, { pattern, spellings }) {
    const found = [...text.trim().matchAll(everywhere(pattern))].map(([, space, number, word, sign]) => {
      const [kind, own] = word ? spellings[word] : [number ? "number" : sign, number];
      if (kind === "unknown" || (sign && !rules.signs.includes(sign))) {
        throw new Unreadable(word || /\w/.test(sign) ? "unknown_symbol" : "not_a_formula");
      }
      return { kind, text: own, isSpaced: Boolean(space) };
    });
    return [...found, { kind: "end" }];
  }

  // `taken` says which side to take of each choice, and `met` whether each one's other side is likely.
  function parse(cut, blank, taken, hasOtherLogs, slack = 1) {
    const [met, brackets] = [[], [""]];
    let [at, terms, depth, log] = [0, 0, 0, hasOtherLogs ? "" : "ln"];
    const next = () => cut[at];
    const take = (...kinds) => (kinds.includes(next().kind) ? cut[at++] : null);
    const choose = (isLikely) => taken[met.push(isLikely) - 1] === true;

    function expect(...kinds) {
      const token = take(...kinds);
      if (!token) throw new Unreadable();
      return token;
    }

    function operator() {
      const { kind } = next();
      if (["symbol", "function", "frac"].includes(kind) || CLOSING.has(kind)) {
        return kind === "|" && brackets.at(-1) === "|" ? null : "";
      }
      return ["+", "-", "*", "/"].includes(kind) ? kind : null;
    }

    function sum() {
      let tree = signed(product);
      for (let sign; (sign = take("+", "-")); ) tree = [sign.kind, tree, signed(product)];
      return tree;
    }

    const signed = (read) => (take("+", "-")?.kind === "-" ? ["minus", read()] : read());

    function product() {
      let tree = power();
      for (let sign; ["", "*", "/"].includes((sign = operator())); ) {
        take("*", "/");
        tree = [sign || "*", tree, signed(sign === "/" ? denominator : power)];
      }
      return tree;
    }

    function runOn(first, rule) {
      let tree = first;
      for (let sign; (sign = operator()) !== null && rule(sign) !== undefined && choose(rule(sign)); ) {
        take(sign);
        tree = [sign || "*", tree, signed(power)];
      }
      return tree;
    }

    function denominator() {
      const tree = power();
      const isLog = () => next().kind === "function" && rules.logarithms.includes(next().text);
      const isApart = () => (tree[0] === "number" && next().isSpaced) || isLog();
      return runOn(tree, (sign) => ({ "": !isApart(), "*": false })[sign]);
    }

    function power() {
      if (++terms > rules.mostTerms * slack || ++depth > rules.deepest * slack) throw new Unreadable("too_long");
      const base = atom();
      const tree = take("^") ? ["^", base, exponent(base)] : base;
      depth -= 1;
      return tree;
    }

    function exponent(base) {
      const [isClosed, tree] = [CLOSING.has(next().kind), signed(power)];
      const isConstant = base[0] === "number" || (base[0] === "symbol" && base[1] === "e");
      const rule = (sign) => {
        const isJoined = !next().isSpaced;
        if (sign === "+" || sign === "-") return isJoined && tree[0] !== "number" ? false : undefined;
        return !sign && isJoined && isConstant;
      };
      return isClosed ? tree : runOn(tree, rule);
    }

    function atom() {
      if (CLOSING.has(next().kind)) return bracketed();
      const { kind, text } = expect("number", "symbol", "function", "frac");
      if (kind === "frac") return ["/", bracketed(), bracketed()];
      if (kind === "function") return call(text);
      if (kind === "symbol") {
        const mayBeEpsilon = blank.names.includes("epsilon") && !blank.names.includes("e");
        if (text === "e" && mayBeEpsilon && next().kind !== "^") throw new Unreadable("unknown_symbol");
        if (cut.slice(at, at + 3).map((each) => each.kind).join(" ") === "( symbol )" && choose(false)) at += 3;
      }
      return [kind, text];
    }

    function bracketed() {
      brackets.push(expect(...CLOSING.keys()).kind);
      const [tree, opening] = [sum(), brackets.pop()];
      expect(CLOSING.get(opening));
      return opening === "|" ? ["abs", tree] : tree;
    }

    function call(typed) {
      const name = typed === "log" ? (log ||= choose(true) ? "log10" : "ln") : typed;
      if (!take("^")) return [name, argument()];
      const raised = CLOSING.has(next().kind) ? bracketed() : ["number", expect("number").text];
      if (raised[0] !== "number") throw new Unreadable();
      return ["^", [name, argument()], raised];
    }

    function argument() {
      if (!["(", "[", "{"].includes(next().kind)) {
        return runOn(power(), (sign) => ({ "": next().kind !== "function", "/": true, "*": false })[sign]);
      }
      const tree = bracketed();
      return next().kind === "^" && choose(false) && take("^") ? ["^", tree, exponent(tree)] : tree;
    }

    const tree = sum();
    expect("end");
    return { tree, met };
  }

  function readings(text, blank, hasOtherLogs = false) {
    if (text.length > rules.longest) throw new Unreadable("too_long");
    const [cut, found, waiting] = [tokens(text, blank), { likely: [], unlikely: [] }, [[]]];
    for (const taken of waiting) {
      try {
        const { tree, met } = parse(cut, blank, taken, hasOtherLogs);
        found[taken.every((isTaken, index) => !isTaken || met[index]) ? "likely" : "unlikely"].push(tree);
        const others = met.slice(taken.length).map((_, count) => [...taken, ...Array(count).fill(false), true]);
        waiting.push(...(taken.length ? others.slice(0, Math.max(rules.mostReadings - waiting.length, 0)) : others));
      } catch (error) {
        if (!(error instanceof Unreadable && taken.length)) throw error;
      }
    }
    return found;
  }

  // Of text that mlgen printed.
  const parsed = (text, blank) => parse(tokens(text, blank), blank, [], false, 3).tree;

  return { Unreadable, plain, readings, parsed };
})();
