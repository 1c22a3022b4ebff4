"""Errors in which one quantity is taken for another."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product

from mlgen.questions.find_error.alterations import Alteration, letter_of
from mlgen.questions.find_error.expressions import Expression
from mlgen.solver import operations as ops
from mlgen.solver.expression import Num
from mlgen.solver.functions import PI

# A number is not mistaken for one that is this many times larger or smaller.
_MOST_RATIO = 4


def mix_ups(used: Sequence[Num], others: Sequence[Num]) -> Iterator[Alteration]:
    """Two quantities swapped, or one taken for another that has the same letter."""
    templates = [each.symbol.template for each in used if each.symbol]
    single = [x for x in used if x.symbol and templates.count(x.symbol.template) == 1]
    for one, other in combinations(single, 2):
        if _are_mistakable(one, other):
            yield _exchange("swapped", (one, other), (other, one))
    for one, other in product(single, others):
        # Reading the wrong row of a table is no error of method.
        is_row = any(each.symbol and each.symbol.in_series for each in (one, other))
        if not is_row and letter_of(one) == letter_of(other) and _are_mistakable(one, other):
            yield _exchange("mixed_up", (one, other))


def scale_mix_ups(used: Sequence[Num], result: Num, expression: Expression) -> Iterator[Alteration]:
    """A given taken for an earlier result that is a share of it, or the other way round."""
    if not isinstance(expression, Num) or expression.operation is not ops.MULTIPLY:
        return
    if not all(x.symbol and not (x.key or x.symbol.in_series) for x in expression.operands):
        return
    symbols = [each.symbol for each in used]
    for share, whole in permutations(expression.operands):
        if 1 / _MOST_RATIO <= share.value < 1 < whole.value:
            if result.symbol in symbols and whole.symbol not in symbols:
                yield _exchange("unscaled", (result, whole))
            elif whole.symbol in symbols and result.symbol not in symbols:
                yield _exchange("scaled", (whole, result))


def _exchange(name: str, *pairs: tuple[Num, Num]) -> Alteration:
    # By symbol, since each run of the solver has numbers of its own.
    new = {(old.symbol, old.key): other for old, other in pairs}
    return Alteration(
        name, lambda x: new.get((x.symbol, x.key)) if isinstance(x, Num) else None, pairs[0]
    )


def _are_mistakable(right: Num, wrong: Num) -> bool:
    is_alike = isinstance(right.value, int) == isinstance(wrong.value, int)
    is_alike &= bool(right.key) == bool(wrong.key) and right is not PI and wrong is not PI
    ratio = float(wrong) / float(right) if right.value else 0
    return is_alike and 1 / _MOST_RATIO <= ratio <= _MOST_RATIO and ratio != 1
