"""How a line can catch the eye of a reader who checks nothing."""

import re
from collections import Counter
from collections.abc import Callable

# From the TeX of each line's equations, a line's number, or 0 for "no error".
Rule = Callable[[list[list[str]]], int]
_OPERATION = re.compile(r" [-+] |\\times|\\frac|\\sqrt|\^|/")


def _with_most(size: Callable[[list[str]], float]) -> Rule:
    return lambda lines: 1 + lines.index(max(lines, key=size))


def _first_with(pattern: str) -> Rule:
    return lambda lines: next(
        (n for n, line in enumerate(lines, 1) if any(re.search(pattern, x) for x in line)), 0
    )


def _operations(line: list[str]) -> list[int]:
    return [len(_OPERATION.findall(each)) for each in line]


def odd_siblings(lines: list[list[str]]) -> list[int]:
    """The lines with an equation whose form is not the commonest among those of its letter."""
    found = [(n, _letter(x), _form(x)) for n, line in enumerate(lines, 1) for x in line]
    forms = Counter((letter, form) for _, letter, form in found)
    usual = {letter: form for (letter, form), _ in reversed(forms.most_common())}
    return [n for n, letter, form in found if form != usual[letter]]


def _letter(equation: str) -> str:
    """Its symbol without an index."""
    return re.sub(r"_\{.*\}|_[\dA-Z]|\(\d\)", "_", equation.split(" = ")[0])


def _form(equation: str) -> str:
    """Its operations, without its numbers, their signs, and any repeats of a term."""
    numbers = re.split(r" (?:=|\\approx) ", equation)[-2]
    signs = _OPERATION.findall(re.sub(r"\\frac\{-?\d+\}\{\d+\}|\d+/\d+", "", numbers))
    return "".join(sorted({*signs, *re.findall(r"\\(?:ln|log|exp|tanh|sigma|Phi)", numbers)}))


BY_LOOK: dict[str, Rule] = {
    "the shortest line": _with_most(lambda line: -len("".join(line))),
    "the longest line": _with_most(lambda line: len("".join(line))),
    "the line with the barest equation": _with_most(lambda line: -min(_operations(line))),
    "the line with the busiest equation": _with_most(lambda line: max(_operations(line))),
    "the first line with a rounded result": _first_with(r"\\approx"),
    "the first line with a long number": _first_with(r"\d\.\d{3}"),
    "the first line with a negative result": _first_with(r"(=|\\approx) -[\d.]+$"),
    "the first line with a factor of 0 or 1": _first_with(r"(?<![\d.])[01] \\times|\\times [01] "),
    "the first line with an odd sibling": lambda lines: next(iter(odd_siblings(lines)), 0),
}


def stands_out(number: int, wrong: list[list[str]], right: list[list[str]]) -> bool:
    """Whether the mistake in this line draws a rule to it, which right working would not."""
    if not all(wrong) or Counter(odd_siblings(wrong)) - Counter(odd_siblings(right)):
        return True
    return any(rule(wrong) == number != rule(right) for rule in BY_LOOK.values())
