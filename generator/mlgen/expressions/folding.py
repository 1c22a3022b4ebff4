"""Works out an expression's plain arithmetic, so that 2*a*x with a = 3 is printed as 6x."""

from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from mlgen.expressions.printing import RANKS
from mlgen.expressions.tree import ONE, ZERO, Tree, fraction, is_leaf

_HIGHEST_POWER, _LARGEST = 12, 10**15


class _Term(NamedTuple):
    number: Fraction
    above: tuple[Tree, ...] = ()
    below: tuple[Tree, ...] = ()


def folded(tree: Tree) -> Tree:
    """It keeps the order and the brackets that the author chose."""
    totals: dict[tuple[tuple[Tree, ...], tuple[Tree, ...]], Fraction] = {}
    for number, above, below in _terms(tree):
        totals[above, below] = totals.get((above, below), 0) + number
    terms = [_Term(number, *factors) for factors, number in totals.items() if number]
    if not terms:
        return ZERO
    first = _unsigned(terms[0])
    total = ("minus", first) if terms[0].number < 0 else first
    for term in terms[1:]:
        total = ("-" if term.number < 0 else "+", total, _unsigned(term))
    return total


def _terms(tree: Tree) -> list[_Term]:
    if tree[0] == "+":
        return _terms(tree[1]) + _terms(tree[2])
    return [*_terms(tree[1]), _term(("minus", tree[2]))] if tree[0] == "-" else [_term(tree)]


def _term(tree: Tree) -> _Term:
    name = tree[0]
    if is_leaf(tree):
        return _Term(Fraction(tree[1])) if name == "number" else _Term(Fraction(1), (tree,))
    if name in ("+", "-"):
        total = folded(tree)
        return _Term(Fraction(1), (total,)) if total[0] in ("+", "-") else _term(total)
    if name not in ("minus", "*", "/", "^"):
        return _Term(Fraction(1), ((name, folded(tree[1])),))
    if name == "^":
        return _power(_term(tree[1]), _term(tree[2]))
    left = _term(tree[1])
    if name == "minus":
        return left._replace(number=-left.number)
    right = _term(tree[2])
    if name == "/":
        right = _Term(1 / right.number, right.below, right.above)
    return _Term(left.number * right.number, left.above + right.above, left.below + right.below)


def _power(base: _Term, power: _Term) -> _Term:
    if power == _Term(Fraction(1)):
        return base
    is_whole = not (power.above or power.below) and power.number.denominator == 1
    size = max(abs(base.number.numerator), base.number.denominator)
    is_small = abs(power.number) <= _HIGHEST_POWER and size < _LARGEST
    if is_whole and is_small and not (power.number and (base.above or base.below)):
        return _Term(base.number ** int(power.number))
    return _Term(Fraction(1), (("^", _signed(base), _signed(power)),))


def _signed(term: _Term) -> Tree:
    return ("minus", _unsigned(term)) if term.number < 0 else _unsigned(term)


def _unsigned(term: _Term) -> Tree:
    number = abs(term.number)
    # As people write them: (x + 4)/9, but (1/2)*ln(x) and (2/9)*(x + 4).
    is_one_share = number.numerator == 1 < number.denominator
    is_plain = all(is_leaf(each) or each[0] in RANKS for each in term.above)
    if not (term.below or (is_one_share and is_plain)):
        return _product(number, term.above)
    top, bottom = Fraction(number.numerator), Fraction(number.denominator)
    return ("/", _product(top, term.above), _product(bottom, term.below))


def _product(number: Fraction, factors: tuple[Tree, ...]) -> Tree:
    every = [fraction(number)] * (number != 1) + [*factors]
    return reduce(lambda left, right: ("*", left, right), every) if every else ONE
