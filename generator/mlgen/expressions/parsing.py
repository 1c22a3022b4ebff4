"""Every way to read an expression. templates/practice/parsing.js follows this.

Where habits differ, as over 1/2x, the parser has a choice, and is run again to take the other side.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from mlgen.expressions.tokens import Token, UnreadableError, tokens
from mlgen.expressions.tree import Tree

LONGEST, MOST_TERMS, DEEPEST, MOST_READINGS = 400, 80, 20, 48
_CLOSING = {"(": ")", "[": "]", "{": "}", "|": "|"}
LOGARITHMS = ("ln", "log", "log2", "log10")
# Of the next operator ("" between factors): whether it is likely that the writer meant it to run
# on, or None if nobody would.
RunsOn = Callable[[str], bool | None]


class Readings(NamedTuple):
    """The first of `likely` is the usual one. An `unlikely` one needs brackets that are absent."""

    likely: list[Tree]
    unlikely: list[Tree]


@lru_cache(maxsize=4096)
def readings(text: str, names: tuple[str, ...], has_other_logs: bool = False) -> Readings:
    """Of plain text, with these symbols."""
    if len(text) > LONGEST:
        raise UnreadableError("too_long")
    cut, found, waiting = tokens(text, names), Readings([], []), [list[bool]()]
    for taken in waiting:
        parser = _Parser(cut, names, taken, has_other_logs)
        try:
            tree = parser.whole()
        except UnreadableError:
            if not taken:
                raise
            continue
        is_likely = all(
            likely for likely, is_taken in zip(parser.met, taken, strict=False) if is_taken
        )
        (found.likely if is_likely else found.unlikely).append(tree)
        others = [[*taken, *[False] * n, True] for n in range(len(parser.met) - len(taken))]
        # Each single choice is tried, and as many of their combinations as there is room for.
        waiting += others[: max(MOST_READINGS - len(waiting), 0)] if taken else others
    return found


@lru_cache(maxsize=4096)
def parsed(text: str, names: tuple[str, ...]) -> Tree:
    """Of text that mlgen printed, whose brackets may take it a little past a student's limits."""
    return _Parser(tokens(text, names), names, [], False, slack=3).whole()


class _Parser:
    def __init__(
        self,
        cut: list[Token],
        names: tuple[str, ...],
        taken: list[bool],
        has_other_logs: bool,
        slack: int = 1,
    ) -> None:
        self._tokens, self._names, self._taken, self._slack = cut, names, taken, slack
        self._at = self._terms = self._depth = 0
        self._log = "" if has_other_logs else "ln"
        self._brackets = [""]
        # For each choice so far, whether its other side is likely.
        self.met: list[bool] = []

    def whole(self) -> Tree:
        tree = self._sum()
        self._expect("end")
        return tree

    @property
    def _next(self) -> Token:
        return self._tokens[self._at]

    def _take(self, *kinds: str) -> Token | None:
        if (token := self._next).kind not in kinds:
            return None
        self._at += 1
        return token

    def _expect(self, *kinds: str) -> Token:
        if not (token := self._take(*kinds)):
            raise UnreadableError
        return token

    def _choose(self, is_likely: bool) -> bool:
        self.met.append(is_likely)
        return self._taken[len(self.met) - 1 : len(self.met)] == [True]

    def _operator(self) -> str | None:
        """Nothing, before a further factor. A number is none, since x2 may have lost its ^."""
        kind = self._next.kind
        if kind in ("symbol", "function", "frac", *_CLOSING):
            return None if kind == "|" == self._brackets[-1] else ""
        return kind if kind in ("+", "-", "*", "/") else None

    def _sum(self) -> Tree:
        tree = self._signed(self._product)
        while sign := self._take("+", "-"):
            tree = (sign.kind, tree, self._signed(self._product))
        return tree

    def _signed(self, read: Callable[[], Tree]) -> Tree:
        sign = self._take("+", "-")
        return ("minus", read()) if sign and sign.kind == "-" else read()

    def _product(self) -> Tree:
        tree = self._power()
        while (operator := self._operator()) in ("", "*", "/"):
            self._take("*", "/")
            read = self._denominator if operator == "/" else self._power
            tree = (operator or "*", tree, self._signed(read))
        return tree

    def _run_on(self, tree: Tree, rule: RunsOn) -> Tree:
        while (operator := self._operator()) is not None:
            if (is_likely := rule(operator)) is None or not self._choose(is_likely):
                break
            self._take(operator)
            tree = (operator or "*", tree, self._signed(self._power))
        return tree

    def _denominator(self) -> Tree:
        tree = self._power()

        def rule(operator: str) -> bool | None:
            # As in 1/2 x and n/2 ln(v).
            is_apart = tree[0] == "number" and self._next.is_spaced
            is_apart |= self._next.kind == "function" and self._next.text in LOGARITHMS
            return {"": not is_apart, "*": False}.get(operator)

        return self._run_on(tree, rule)

    def _power(self) -> Tree:
        self._terms, self._depth = self._terms + 1, self._depth + 1
        if self._terms > MOST_TERMS * self._slack or self._depth > DEEPEST * self._slack:
            raise UnreadableError("too_long")
        tree = self._atom()
        if self._take("^"):
            tree = ("^", tree, self._exponent(tree))
        self._depth -= 1
        return tree

    def _exponent(self, base: Tree) -> Tree:
        is_closed, tree = self._next.kind in _CLOSING, self._signed(self._power)

        def rule(operator: str) -> bool | None:
            is_joined = not self._next.is_spaced
            if operator in ("+", "-"):
                return False if is_joined and tree[0] != "number" else None
            # As in e^2x, but not x^2y or p^k(1-p).
            return not operator and is_joined and (base[0] == "number" or base == ("symbol", "e"))

        return tree if is_closed else self._run_on(tree, rule)

    def _atom(self) -> Tree:
        if self._next.kind in _CLOSING:
            return self._bracketed()
        token = self._expect("number", "symbol", "function", "frac")
        if token.kind == "frac":
            return ("/", self._bracketed(), self._bracketed())
        if token.kind == "function":
            return self._call(token.text)
        if token.kind == "symbol":
            may_be_epsilon = "epsilon" in self._names and "e" not in self._names
            if token.text == "e" and may_be_epsilon and self._next.kind != "^":
                raise UnreadableError("unknown_symbol")
            after = [each.kind for each in self._tokens[self._at : self._at + 3]]
            # As in p(z), for a p that depends on z.
            self._at += 3 * (after == ["(", "symbol", ")"] and self._choose(False))
        return (token.kind, token.text)

    def _bracketed(self) -> Tree:
        self._brackets.append(self._expect(*_CLOSING).kind)
        tree, opening = self._sum(), self._brackets.pop()
        self._expect(_CLOSING[opening])
        return ("abs", tree) if opening == "|" else tree

    def _call(self, name: str) -> Tree:
        if name == "log":
            name = self._log = self._log or ("log10" if self._choose(True) else "ln")
        if self._take("^"):  # as in tanh^2(x)
            is_closed = self._next.kind in _CLOSING
            power = self._bracketed() if is_closed else ("number", self._expect("number").text)
            if power[0] != "number":
                raise UnreadableError
            return ("^", (name, self._argument()), power)
        return (name, self._argument())

    def _argument(self) -> Tree:
        if self._next.kind in ("(", "[", "{"):
            tree = self._bracketed()
            if self._next.kind == "^" and self._choose(False):
                self._take("^")
                return ("^", tree, self._exponent(tree))
            return tree

        def rule(operator: str) -> bool | None:
            return {"": self._next.kind != "function", "/": True, "*": False}.get(operator)

        return self._run_on(self._power(), rule)
