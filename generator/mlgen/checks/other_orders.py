"""The same calculation in other natural orders, which round differently."""

import operator
from collections.abc import Callable
from random import Random

from mlgen.solver import operations as ops
from mlgen.solver.expression import Num, apply
from mlgen.solver.functions import multiplied


def by_other_route(node: Num, coin: Random) -> Num:
    """With one of the routes that the solver names, wherever it names any."""
    if node.routes:
        return by_other_route(coin.choice(node.routes), coin)
    return _with_operands(node, by_other_route, coin)


def regrouped(node: Num, coin: Random) -> Num:
    """Each product's factors and divisors in any order."""
    if node.operation not in ops.PRODUCTS:
        return _with_operands(node, regrouped, coin)
    factors = [(regrouped(factor, coin), divides) for factor, divides in node.factors()]
    coin.shuffle(factors)
    first = factors.pop(next(i for i, (_, divides) in enumerate(factors) if not divides))
    return multiplied([first, *factors])


def multiplied_out(node: Num, coin: Random) -> Num:
    """a(b + c) as ab + ac, and (a + b) / c as a / c + b / c."""
    node = _with_operands(node, multiplied_out, coin)
    if node.operation not in ops.PRODUCTS:
        return node
    bracket, factor = node.operands
    if node.operation is ops.MULTIPLY and bracket.operation is not ops.SUM:
        bracket, factor = factor, bracket
    if bracket.operation is not ops.SUM:
        return node
    return apply(ops.SUM, *(apply(node.operation, term, factor) for term in bracket.operands))


def _with_operands(node: Num, rewritten: Callable[[Num, Random], Num], coin: Random) -> Num:
    if node.operation is None:
        return node
    operands = [rewritten(each, coin) for each in node.operands]
    is_same = all(map(operator.is_, operands, node.operands))
    return node if is_same else apply(node.operation, *operands)
