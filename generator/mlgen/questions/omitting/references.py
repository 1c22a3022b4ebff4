"""The symbols and things that a prompt speaks of, and that only earlier prompts introduce."""

import re
from collections.abc import Iterator

from mlgen.families.wording_filters import MATHS
from mlgen.questions.omitting.needs import Need
from mlgen.questions.omitting.printed import Printed

_GREEK = (
    "alpha|beta|gamma|delta|(?:var)?epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|"
    "(?:var)?phi|chi|psi|omega|ell|Gamma|Delta|Theta|Lambda|Sigma|Phi|Psi|Omega"
)
_TOKEN = re.compile(
    r"\\(?:text|operatorname|begin|end|mathbb)\{[^{}]*\}"
    r"|(?P<symbol>(?:\\(?:hat|bar|tilde) ?)?"
    rf"(?:\\math(?:rm|cal|bf)\{{\w+\}}|\\(?:{_GREEK})(?![a-zA-Z])|[a-zA-Z])(?:'|\^\*)*)"
    r"(?P<index>_(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-zA-Z]+|.))?|\\[a-zA-Z]+"
)
_SERIES = re.compile(r"_\{? *(?:\d+|[a-z]) *\}?")
# "That" mostly opens a clause, unless it follows a preposition. "In that order", and a phrase
# that leads to a colon, point within their own prompt.
_POINTER = re.compile(
    r"\b((?:(?<=with )|(?<=from )|(?<=\bfor )|(?<=\b(?:of|on|at|in|by|to) ))that"
    r"|this|these|those|the same) (?!order\b|the\b)([a-z]{3,})\b(?![^.?]*:)",
    re.IGNORECASE,
)
_FOLLOWS_ON = re.compile(r"(?:Find|Give|What is|What are) (?:its|their)\b|Hence\b|Instead\b")
_NAMING = re.compile(
    r"\b(?:the|a|an|each|its) (?:(?!same\b|of\b|at\b|in\b|to\b)[\w-]+ ){1,4}$", re.I
)


def needed_references(text: Printed, has_formulas: bool) -> Iterator[Need]:
    common, earlier = text.statement + f" {text.formulas}" * has_formulas, dict[str, str]()
    for part, prompt in text.prompts.items():
        for symbol in _unexplained_symbols(prompt):
            sources = frozenset(name for name in earlier if symbol in _symbols(earlier[name]))
            if sources and not _is_defined(symbol, common):
                yield Need(part, f"the meaning of ${''.join(symbol)}$", sources)
        for found in _POINTER.finditer(prompt):
            noun, is_general = found[2], found[1].lower() in ("this", "these", "the same")
            before = prompt[: found.start()] + f" {text.statement}" * is_general
            nearest = [name for name in earlier if _mentions(earlier[name], noun)][-1:]
            nearest = nearest if nearest or is_general else [*earlier][-1:]
            if nearest and not _mentions(before, noun):
                yield Need(part, f"the meaning of “{found[0]}”", frozenset(nearest))
        if earlier and (opening := _FOLLOWS_ON.match(prompt)):
            yield Need(part, f"what “{opening[0]}” refers to", frozenset([*earlier][-1:]))
        earlier[part] = prompt


def _is_defined(symbol: tuple[str, str], text: str) -> bool:
    """So is one of a series, such as x_2 by x_i, and the index of a series."""
    (base, index), known = symbol, _symbols(text)
    if not index:
        return any(base in (letter, subscript[1:]) for letter, subscript in known)
    in_series = _SERIES.fullmatch(index) and any(each[0] == base and each[1] for each in known)
    return symbol in known or bool(in_series)


def _symbols(text: str) -> list[tuple[str, str]]:
    """Each with its subscript."""
    tokens = (token for maths in MATHS.findall(text) for token in _TOKEN.finditer(maths))
    return [(each["symbol"], each["index"] or "") for each in tokens if each["symbol"]]


def _unexplained_symbols(prompt: str) -> list[tuple[str, str]]:
    """A prompt explains a symbol by naming it, as in "the rate $r$", or by giving its value."""
    explained = set()
    for maths in MATHS.finditer(prompt):
        left, equals, _ = maths[0].strip("$").partition("=")
        symbols = _symbols(f"${left}$")
        if symbols and (_NAMING.search(prompt[: maths.start()]) or (equals and len(symbols) == 1)):
            explained.add(symbols[0])
    return [symbol for symbol in _symbols(prompt) if symbol not in explained]


def _mentions(text: str, noun: str) -> bool:
    """Other than by pointing back to it."""
    stem = noun.removesuffix("s")
    return bool(re.search(rf"\b{stem}s?\b", _POINTER.sub("", text), re.IGNORECASE))
