"""The lines of Numbers that name symbols, and the formulas that are written in them."""

import re
from dataclasses import dataclass
from fractions import Fraction

from mlgen.expressions.parsing import LONGEST, readings
from mlgen.expressions.printing import as_text
from mlgen.expressions.records import Symbol
from mlgen.expressions.tokens import FUNCTIONS, UnreadableError, plain
from mlgen.expressions.tree import Tree
from mlgen.questions.own.draws import NAME
from mlgen.questions.own.passage import Passage

SYMBOL_LINE = re.compile(r"symbols?:? (?![=:])(.+)", re.IGNORECASE)
_END = r"(-?(?:\d{1,9}(?:\.\d{1,9})?|\.\d{1,9}))"
_DECLARED = re.compile(
    rf"({NAME}(?:, ?(?!whole$){NAME})*)(?: ?(>=?) ?{_END}| from {_END} to {_END}"
    rf"| one of ({_END}(?:, {_END})+))?(,? whole)?"
)
_GREEK = re.compile(
    "alpha|beta|[Gg]amma|[Dd]elta|epsilon|eta|[Tt]heta|kappa|[Ll]ambda|mu|nu|xi|pi|rho|[Ss]igma|tau"
    "|[Pp]hi|chi|[Pp]si|[Oo]mega"
)


@dataclass(frozen=True)
class Declared:
    symbol: Symbol
    # TeX for the paper, such as 0 < p < 1.
    domain: str
    # What it is short for, which may hold drawn numbers.
    means: Tree | None = None


def read_symbols(line: Passage, text: str, known: tuple[str, ...]) -> list[Declared]:
    text = text.replace("−", "-").replace("≥", ">=")
    # A range that serves only for marking would puzzle a student, or contradict the story.
    text, is_unstated = re.subn(", ?unstated$", "", text)
    if short := re.fullmatch(rf"({NAME}) ?= ?(.+)", text):
        symbol = _symbol(line, short[1])
        return [Declared(symbol, symbol.tex, read_tree(line, short[2], known))]
    if not (found := _DECLARED.fullmatch(text)):
        raise line.error(
            "write a line such as `symbol x, y`, `symbol lambda > 0`, `symbol p from 0 to 1`, "
            "`symbol n >= 1, whole`, `symbol y one of -1, 1` or `symbol s = 1/(1 + e^-z)`."
        )
    relation, least, low, high, listed = found.groups()[1:6]
    is_whole, low = bool(found[9]), low or least
    ends = [Fraction(each) for each in (low, high) if each]
    if (high and ends[0] >= ends[1]) or (is_whole and any(x.denominator > 1 for x in ends)):
        raise line.error("give the smaller end first, and whole ends for a whole number.")
    domain, below = "{}", r"\le" if is_whole else "<"
    if listed:
        domain = rf"{{}} \in \{{{{{listed}\}}}}"
    elif high:
        domain = f"{low} {below} {{}} {below} {high}"
    elif low:
        domain = f"{{}} > {low}" if relation == ">" else rf"{{}} \ge {low}"
    if is_unstated:
        domain = "{}"
    start = float(low) + (is_whole and relation == ">") if low else None
    values = tuple(map(float, listed.split(", "))) if listed else ()
    rest = start, float(high) if high else None, is_whole, values
    symbols = (_symbol(line, name.strip()) for name in found[1].split(","))
    return [Declared(Symbol(x.name, x.tex, *rest), domain.format(x.tex)) for x in symbols]


def read_tree(line: Passage, text: str, known: tuple[str, ...]) -> Tree:
    """As a student's is read, but one that would go to review is refused."""
    try:
        usual, *others = readings(plain(text), known, has_other_logs=True).likely
    except UnreadableError as error:
        advice = {
            "unknown_symbol": f"It may use {', '.join(known) or 'no names'}, e and pi. To add a "
            "symbol, write a line such as `symbol x` under ## Numbers, further up.",
            "too_long": f"Keep it to {LONGEST} characters, and use more steps.",
        }.get(error.reason, "Use numbers, names, + - * / ^ and brackets, as in 2x(1 - x).")
        raise line.error(f"'{text[:60]}' cannot be read as a formula. {advice}") from None
    if others:
        raise line.error(
            f"'{text[:60]}' can be read as {as_text(usual)} or as {as_text(others[0])}. "
            "Write the one that you mean."
        )
    return usual


def _symbol(line: Passage, name: str) -> Symbol:
    if name in (*FUNCTIONS, "frac"):
        raise line.error(f"'{name}' cannot be a name. Choose another.")
    return Symbol(name, symbol_of(name))


def symbol_of(name: str) -> str:
    r"""TeX for a name, such as \mu_{0} for mu_0 and \bar{x} for xbar."""
    if accented := re.fullmatch(rf"([A-Za-z]|{_GREEK.pattern})_?(bar|hat)", name):
        return rf"\{accented[2]}{{{symbol_of(accented[1])}}}"
    if indexed := re.fullmatch(
        r"([A-Za-z]+)(\d+)|(\w+?)_([A-Za-z]|\d+)|([A-Za-z])_([A-Za-z]+)", name
    ):
        base, index = filter(None, indexed.groups())
        return f"{{{symbol_of(base)}}}_{{{index if index.isdigit() else symbol_of(index)}}}"
    if _GREEK.fullmatch(name):
        return f"\\{name}"
    return name if len(name) == 1 else rf"\text{{{name.replace('_', ' ')}}}"
