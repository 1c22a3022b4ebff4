"""A formula under Answer, with the lines Slip and Follows below it."""

import re
from dataclasses import dataclass, field
from typing import cast

from mlgen.expressions.records import Operation
from mlgen.expressions.tokens import UnreadableError, plain, tokens
from mlgen.expressions.tree import Tree, names_in
from mlgen.questions.own.draws import NAME
from mlgen.questions.own.numbers import Numbers
from mlgen.questions.own.passage import Passage, without_reason
from mlgen.questions.own.symbols import read_tree

FURTHER_LINE = re.compile(r"(?:[-*+•] )?(slip|follows): (.+)", re.IGNORECASE)
_MOST_SLIPS = 12
_ANSWER = re.compile(rf"(?:(?:({NAME}) ?)?= ?)?(.+?)(?:,? in terms of (.+))?")
_FOLLOWS = re.compile(
    rf"(?:(derivative|root|optimum) of (.+) (?:by|for) ({NAME})|(.+?))(?:,? where (.+))?"
)
_AT = re.compile(rf"({NAME})\[([^][]*=[^][]*)\]")
_EXAMPLE = "write, for example, `Follows: derivative of L by w, where b = 0`."


@dataclass(frozen=True)
class Derived:
    """As `Follows`, but with the names of drawn numbers still in it."""

    place: Passage
    operation: Operation
    tree: Tree
    symbol: str
    where: list[tuple[str, Tree]]
    at: list[tuple[str, str, list[tuple[str, Tree]]]]


@dataclass
class Expression:
    place: Passage
    label: str
    tree: Tree
    name: str
    reason: str
    terms: tuple[str, ...]
    # Each with its explanation.
    slips: list[tuple[Tree, Passage]] = field(default_factory=list)
    follows: Derived | None = None
    stands_alone: bool = False


def read_expression(
    line: Passage, label: str, text: str, reason: str, numbers: Numbers, has_further: bool
) -> Expression | None:
    """None for a number: a line with no symbol, and no line Slip or Follows below it."""
    if not (numbers.symbols and (found := _ANSWER.fullmatch(text))):
        return None
    name, typed, listed = found[1] or "", found[2], found[3] or ""
    if not (listed or has_further or _has_symbol(typed, numbers)):
        return None
    terms = tuple(re.split(r",? and |, ?", listed.rstrip("."))) if listed else ()
    tree = _with_earlier_answers(line, typed, numbers)
    for each in terms:
        _symbol(line, each, numbers)
    if terms and (unlisted := names_in(tree) & numbers.symbols.keys() - {*terms}):
        raise line.error(f"the answer uses {min(unlisted)}. Add it after 'in terms of'.")
    if name in numbers.symbols:  # as in w = S/n
        label, name = label or f"${numbers.symbols[name].symbol.tex} =$", ""
    elif name:
        numbers.define_expression(line, name, tree)
    return Expression(line, label, tree, name, reason, terms)


def read_further_line(line: Passage, answer: Expression, numbers: Numbers) -> None:
    text, reason = without_reason(line.text)
    word, _, text = text.partition(": ")
    if word.lower() == "follows":
        if answer.follows or answer.stands_alone:
            raise line.error("an answer may have one line Follows. Remove the other.")
        answer.stands_alone = text.lower().rstrip(".") == "nothing"
        answer.follows = None if answer.stands_alone else _derived(line, text, answer, numbers)
    elif not reason or len(answer.slips) == _MOST_SLIPS:
        raise line.error(
            f"give an answer up to {_MOST_SLIPS} slips, each with what the student did after a #, "
            "as in `Slip: 2x  # left out the inner derivative.`"
        )
    else:
        answer.slips.append((_with_earlier_answers(line, text, numbers), line.with_text(reason)))


def _derived(line: Passage, text: str, answer: Expression, numbers: Numbers) -> Derived:
    known = tuple(name for name in numbers.names_in_expressions if name != answer.name)
    at: list[tuple[str, str, list[tuple[str, Tree]]]] = []

    def replacements(listed: str) -> list[tuple[str, Tree]]:
        pairs = [each.partition("=") for each in listed.split(",")]
        if not all(value for _, _, value in pairs):
            raise line.error(_EXAMPLE)
        return [(_free(line, x.strip(), numbers), read_tree(line, y, known)) for x, _, y in pairs]

    def named(use: re.Match[str]) -> str:
        if use[1] not in numbers.expressions or use[1] not in known:
            raise line.error(f"'{use[1]}', before a square bracket, is not an earlier answer.")
        at.append((f"Earlier{len(at)}", use[1], replacements(use[2])))
        return f"({at[-1][0]})"

    if not (found := _FOLLOWS.fullmatch(_AT.sub(named, text))):
        raise line.error(_EXAMPLE)
    known += tuple(name for name, _, _ in at)
    where = replacements(found[5]) if found[5] else []
    tree = read_tree(line, found[2] or found[4], known)
    if not at and not any(
        names_in(each) & numbers.expressions.keys() for each in (tree, *dict(where).values())
    ):
        raise line.error("this uses no earlier answer. Name one, as in `g = 2x`, and use g here.")
    symbol = _free(line, found[3], numbers) if found[3] else ""
    return Derived(line, cast(Operation, found[1] or "value"), tree, symbol, where, at)


def _with_earlier_answers(line: Passage, text: str, numbers: Numbers) -> Tree:
    return numbers.in_symbols(line, read_tree(line, text, numbers.names_in_expressions))


def _has_symbol(text: str, numbers: Numbers) -> bool:
    try:
        words = {each.text for each in tokens(plain(text), numbers.names_in_expressions)}
    except UnreadableError:
        words = set(re.findall(NAME, text.partition(" in ")[0]))
    return bool(words & {*numbers.symbols, *numbers.expressions})


def _symbol(line: Passage, name: str, numbers: Numbers) -> str:
    if name not in numbers.symbols:
        raise line.error(f"'{name[:40]}' is not one of the symbols {', '.join(numbers.symbols)}.")
    return name


def _free(line: Passage, name: str, numbers: Numbers) -> str:
    if numbers.symbols[_symbol(line, name, numbers)].means:
        raise line.error(f"'{name}' is short for a formula. Use a symbol that stands by itself.")
    return name
