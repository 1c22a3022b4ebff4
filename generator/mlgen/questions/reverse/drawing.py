"""Drawing a target whose answer is sharp, spread over the range and not guessable."""

import math
from fractions import Fraction

from mlgen.families.practice_share import is_for_practice, is_practice_key
from mlgen.families.variant import Variant
from mlgen.model.acceptance import accepts
from mlgen.questions.reverse.declared import Declared, Whole, exact, read_declared
from mlgen.questions.reverse.equation import UnsuitedError
from mlgen.questions.reverse.problem import Problem, Reversal, Setting, changed
from mlgen.solver.draws import Draw
from mlgen.solver.expression import Num
from mlgen.solver.givens import numbers_in
from mlgen.solver.numbers import round_significant

_MOST_TARGETS = 30
# The most that the tolerance may be, as a share of the answer and of the stated range.
_LOOSEST_OF_ANSWER, _LOOSEST_OF_RANGE = 0.03, 0.02
# No answer is within this share of the range from its middle or an end.
_MARGIN = 0.02
# The count that gave a rounded result is at most this far from the equation's root.
_NEAREST_COUNT = 0.3


def asked_by(declared: Declared) -> tuple[str, str, str, Whole]:
    return declared.unknown, declared.result, declared.equals, declared.whole


def drawn_reversal(variant: Variant) -> Reversal:
    """Or `UnsuitedError`. Only the givens seed the draw."""
    draw = Draw(variant.family.id, variant.given_key, "reverse")
    problem = Problem(variant, _setting(variant, draw))
    equals = problem.equation.equals
    for _ in range(_MOST_TARGETS if equals is None else 1):
        try:
            return _fair(problem, _target(problem, draw) if equals is None else equals)
        except UnsuitedError as error:
            reason = error
    raise reason


def _setting(variant: Variant, draw: Draw) -> Setting:
    listing, varied = variant.family.listing, {}
    declared = read_declared(listing)
    for name, terms in declared.vary.items():
        grid = terms if isinstance(terms, tuple) else (terms, terms, 1)
        low, high, step = (exact(term, variant.given, listing) for term in grid)
        if low > high or step <= 0:
            raise UnsuitedError(f"'vary.{name}' needs a lowest value, a highest and a step")
        varied[name] = draw.decimal(low, high, step)
    given = changed(variant, {**varied}) if varied else variant.given
    low, high = (exact(term, given, listing) for term in declared.range)
    if low >= high:
        raise UnsuitedError("the range is empty")
    # An end that is worked out from the givens is moved inwards to a round number.
    unit = max(_round_unit(high - low), Fraction(bool(declared.whole)))
    low = math.ceil(low / unit) * unit if isinstance(declared.range[0], str) else low
    high = math.floor(high / unit) * unit if isinstance(declared.range[1], str) else high
    texts = [(name, str(value)) for name, value in varied.items()]
    return Setting(asked_by(declared), texts, (str(low), str(high)))


def _round_unit(span: Fraction) -> Fraction:
    """A power of ten, or five times one, that goes into the span at least eight times."""
    power = Fraction(10) ** math.floor(math.log10(span / 8))
    return 5 * power if 5 * power <= span / 8 else power


def _target(problem: Problem, draw: Draw) -> Num:
    """The result at some value, rounded. The answer is then worked out from that rounded result."""
    value = problem.low + (problem.high - problem.low) * Fraction(draw.integer(0, 9973), 9973)
    result = problem.equation.at(round(value) if problem.declared.whole == "exact" else value)
    return Num(Fraction(round_significant(result, problem.declared.figures)))


def _fair(problem: Problem, target: Num) -> Reversal:
    family = problem.family
    # Other givens can make the same equation, so equations too are shared out for practice.
    is_practice = is_practice_key(family, problem.digest_with(target))
    if is_practice != is_for_practice(family, problem.variant.given):
        raise UnsuitedError("the equation belongs to the other share of the family's numbers")
    reversal = Reversal(problem, target)
    if reversal.sheet.objections or not _is_sharp(reversal):
        raise UnsuitedError("rounding blurs the answer; give the result more figures")
    low, high, blank = float(problem.low), float(problem.high), reversal.blank
    margin = max(_MARGIN * (high - low), 2 * blank.tolerance)
    if any(abs(blank.answer - each) < margin for each in (low, high, (low + high) / 2)):
        raise UnsuitedError("the answer is the middle or an end of the range")
    printed = [*numbers_in(problem.given_with(problem.low)), float(target)]
    if any(accepts(blank, sign * each) for each in printed for sign in (1, -1)):
        raise UnsuitedError("the answer is one of the numbers that are given")
    _ = reversal.forward
    return reversal


def _is_sharp(reversal: Reversal) -> bool:
    problem, root, error = reversal.problem, float(reversal.root), reversal.error
    if error > problem.high - problem.low:
        return False
    if problem.declared.whole == "exact":
        return abs(root - round(root)) + error < _NEAREST_COUNT
    if problem.declared.whole:
        return abs(root - round(root)) > 2 * error
    most = min(_LOOSEST_OF_ANSWER * abs(root), _LOOSEST_OF_RANGE * (problem.high - problem.low))
    return bool(reversal.blank.tolerance <= most)
