"""A question file's formulas: slips, follow-through, giveaways and, if built in, their oracle."""

import runpy
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from mlgen.assignment.responses import columns_of
from mlgen.checks.oracle import MissingLibraryError
from mlgen.expressions.comparing import POINTS, values_of
from mlgen.expressions.following import how_it_follows
from mlgen.expressions.parsing import parsed
from mlgen.expressions.printing import as_text, shape
from mlgen.expressions.tree import Tree, is_leaf
from mlgen.families.derivations import FOLDER
from mlgen.marking.marker import Marker
from mlgen.model.exercise import Blank, Exercise
from mlgen.questions.own.expression_blanks import equal_to

# The most that one answer may be right on, as a share of a class's papers.
_COMMONEST_SHARE = 0.1


def expression_faults(exercise: Exercise) -> Iterator[tuple[str, str]]:
    earlier, read = dict[str, Tree](), exercise.statement
    for part in exercise.parts:
        read += f"\n\n{part.prompt}"
        for blank, rules in ((x, x.expression) for x in part.blanks if x.expression):
            key, named = parsed(blank.answer, rules.names), f"the answer to ({part.label})"
            if rules.follows and how_it_follows(key, rules.follows, rules, earlier) != "same":
                yield "follows", f"{named} is not what its line Follows gives; mend one of them"
            printed = map(as_text, equal_to(key, read, rules.symbols))
            if not is_leaf(key) and shape(blank.answer) in map(shape, printed):
                yield "giveaway", f"the question prints {named}; reword it"
            earlier |= {rules.name: key} if rules.name else {}
        for slip in part.slips:
            typed = dict(zip(columns_of(1, part), part.by_blank(slip.answer), strict=True))
            mark = Marker().mark(exercise, 1, typed)[exercise.parts.index(part)]
            if mark.slip != slip.name and not any(
                x.verdict == "follow-through" for x in mark.blanks
            ):
                yield "marking", f"the slip {slip.shown} in ({part.label}) is not recognised"


def printed_elsewhere(exercise: Exercise) -> Iterator[str]:
    """A later part may print an answer on purpose, so that students can go on from it."""
    for place, part in enumerate(exercise.parts):
        later = "\n\n".join(each.prompt for each in exercise.parts[place + 1 :])
        for blank, rules in ((x, x.expression) for x in part.blanks if x.expression):
            key = parsed(blank.answer, rules.names)
            if not is_leaf(key) and any(equal_to(key, later, rules.symbols)):
                yield f"a later part prints the answer to ({part.label})"


def shared_answers(answers: Sequence[Sequence[str]]) -> Iterator[str]:
    """Of each paper's formulas."""
    for place, column in enumerate(zip(*answers, strict=True), 1):
        text, times = Counter(column).most_common(1)[0]
        if times > max(_COMMONEST_SHARE * len(column), 1):
            yield f"formula {place} is {text} on {times / len(column):.0%} of papers"


def oracle_faults(exercise: Exercise) -> Iterator[str]:
    """SymPy works each answer out from the problem, by differentiating, summing and solving."""
    blanks = [(part.label, blank) for part in exercise.parts for blank in part.blanks]
    for (label, blank), (names, function) in zip(blanks, _oracle(exercise.family), strict=True):
        key, values = _values(blank), _values_by_name(blank) | exercise.given
        is_sharp = key.error < 1e-9 * (1 + abs(key.value))
        with np.errstate(all="ignore"):
            wanted = function(*(np.asarray(values[name], dtype=float) for name in names))
        is_close = np.isclose(key.value, wanted, rtol=1e-6, atol=1e-8)
        if 2 * is_sharp.sum() < POINTS or not is_close[is_sharp].all():
            yield f"SymPy does not confirm {blank.answer}, the answer to ({label})"


def _values(blank: Blank, text: str = "") -> Any:
    assert blank.expression
    return values_of(parsed(text or blank.answer, blank.expression.names), blank.expression.symbols)


def _values_by_name(blank: Blank) -> dict[str, Any]:
    assert blank.expression
    return {name: _values(blank, name).value for name in blank.expression.names}


@cache
def _oracles() -> dict[str, Any]:
    try:
        return runpy.run_path(str(FOLDER / "oracle.py"))
    except ModuleNotFoundError as error:
        raise MissingLibraryError(
            f"Checking the derivations needs the library '{error.name}'. "
            'Install the oracles from a checkout: pip install ".[oracles]"'
        ) from None


@cache
def _oracle(name: str) -> list[tuple[list[str], Callable[..., Any]]]:
    """For each blank, the symbols and drawn numbers that its answer needs, and its function."""
    found, lambdify = [], _oracles()["sympy"].lambdify
    for answer in _oracles()[name.replace("-", "_")]():
        symbols = sorted(answer.free_symbols, key=str)
        found.append(([*map(str, symbols)], lambdify(symbols, answer, "numpy", dummify=True)))
    return found
