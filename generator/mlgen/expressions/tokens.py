"""Typed text, with its Unicode and TeX made plain and cut into tokens."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from mlgen.expressions.tree import CONSTANTS
from mlgen.support.typed_text import with_plain_signs

FUNCTIONS = (
    *("sqrt", "exp", "ln", "log", "log2", "log10", "abs", "sigmoid"),
    *("sin", "cos", "tan", "sinh", "cosh", "tanh"),
)
GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθκλμνξπρστφχψω"
}
GREEK |= {letter: GREEK[letter.lower()].title() for letter in "ΓΔΘΛΣΦΨΩ"}

_ACCENTED = r"(\\[A-Za-z]+|[A-Za-z])"
# The practice page is given these too, so they are in the syntax that JavaScript shares.
BEFORE_NORMALISING = [
    (r"[⁺⁻⁰¹²³⁴-⁹⁽⁾ⁿⁱˣʸᶻʰʲʳʷˡˢᶜᶠᵃ-ᵡ]+", r"^(\g<0>)"),
    # One and a half, or one times a half?
    (r"[0-9০-৯] ?[¼-¾⅐-⅞]", "?"),
    (r"[¼-¾⅐-⅞]", r"(\g<0>)"),
]
# A backslash parts two names without being a space.
REWRITES = [
    *((letter, rf"\\{name}") for letter, name in GREEK.items()),
    (r"^[$`\"]+|[$`\"]+$|\\[()\[\]]|[.;।]$", ""),
    (r"\\(?:left|right|[bB]igg?|displaystyle|boxed|operatorname|mathrm|text|!)", ""),
    (r"\\[,;: ]", " "),
    (r"\\(?:cdot|times)|[·×⋅∙•∗]", "*"),
    (r"\*\*", "^"),
    (r"\\[lr]?vert", "|"),
    (r"\\sqrt ?\[", "?"),
    (r"√", r"\\sqrt"),
    (r"\\var(?=epsilon|theta|phi)|\b(?:np|numpy|math|torch)\.", r"\\"),
    (r"\\[dt]frac", r"\\frac"),
    (r"\\frac ?(\d)(\d)", r"\\frac{\1}{\2}"),
    (r"\\overline", r"\\bar"),
    (r"\\widehat", r"\\hat"),
    (rf"\\(bar|hat) ?(?:\{{{_ACCENTED}\}}|{_ACCENTED})", r"\\\2\3\1"),
    ("[\u0304\u0305]", "bar"),
    ("\u0302", "hat"),
    (r"_\{(\w+)\}", r"_\1"),
    (r"(\d),(?!\d{3}(?!\d))(?=\d)", r"\1."),
]
_NUMBER = r"(?:\d+\.?\d*|\.\d+)"
SIGNS = "-+*/^|()[]{}"


class Token(NamedTuple):
    """Its kind is number, symbol, function, frac, end, or the sign itself."""

    kind: str
    text: str
    is_spaced: bool


class UnreadableError(Exception):
    """`reason` names a doubt of marking/reading/expressions.py."""

    def __init__(self, reason: str = "not_a_formula") -> None:
        self.reason = reason


def plain(typed: str) -> str:
    for pattern, result in BEFORE_NORMALISING:
        typed = re.sub(pattern, result, typed)
    text = unicodedata.normalize("NFD", with_plain_signs(unicodedata.normalize("NFKC", typed)))
    for compiled, result in _COMPILED:
        text = compiled.sub(result, text)
    return text.strip()


_COMPILED = [(re.compile(pattern, re.ASCII), result) for pattern, result in REWRITES]


@lru_cache(maxsize=256)
def spellings(names: tuple[str, ...]) -> dict[str, tuple[str, str]]:
    """Each way to type a word, with its kind of token and its own name."""
    found = {name: ("unknown", name) for name in GREEK.values()}
    others = {"sigma": "sigmoid", "log_2": "log2", "log_10": "log10", "log_e": "ln"}
    for typed, name in ({each: each for each in FUNCTIONS} | others).items():
        found |= dict.fromkeys((typed, typed.title(), typed.upper()), ("function", name))
    found["frac"] = ("frac", "")
    for name in (*CONSTANTS, *names):
        joined = name.replace("_", "")
        apart = re.sub(r"(?<=[A-Za-z])(\d+|bar|hat)$", r"_\1", joined)
        short = joined.replace("epsilon", "eps")
        found |= dict.fromkeys((joined, apart, short), ("symbol", name))
    return found | {name: ("symbol", name) for name in names}


@lru_cache(maxsize=256)
def token_pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    """Its groups are a space, a number, a word and any other character. The longest word wins."""
    number = _NUMBER + r"(?:[eE][-+]?\d{1,2}(?!\d))?" * (not {"e", "E"} & {*names})
    words = "|".join(sorted(spellings(names), key=lambda each: (-len(each), each)))
    return re.compile(rf"( *)\\*(?:({number})|({words})|([\s\S]))", re.ASCII)


def tokens(text: str, names: tuple[str, ...]) -> list[Token]:
    found = []
    for space, number, word, sign in token_pattern(names).findall(text.strip()):
        kind, own = spellings(names)[word] if word else ("number" if number else sign, number)
        if kind == "unknown" or (sign and sign not in SIGNS):
            is_word = bool(word) or (sign.isascii() and sign.isalpha()) or sign == "_"
            raise UnreadableError("unknown_symbol" if is_word else "not_a_formula")
        found.append(Token(kind, own, bool(space)))
    return [*found, Token("end", "", False)]
