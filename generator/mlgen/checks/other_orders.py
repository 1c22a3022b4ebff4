"""The same calculation in other natural orders, which round differently."""

import operator
from collections.abc import Callable, Iterator
from functools import reduce
from random import Random

from mlgen.solver import operations as ops
from mlgen.solver.expression import Num, apply

_PRODUCTS = (ops.MULTIPLY, ops.DIVIDE)


def by_other_route(node: Num, coin: Random) -> Num:
    """With one of the routes that the solver names, wherever it names any."""
    if node.routes:
        return by_other_route(coin.choice(node.routes), coin)
    return _with_operands(node, by_other_route, coin)


def regrouped(node: Num, coin: Random) -> Num:
    """Each product's factors and divisors in any order, and each sum as a running total."""
    if node.operation is ops.SUM:
        terms = [regrouped(term, coin) for term in node.operands]
        return reduce(Num.__add__, terms if coin.random() < 0.5 else reversed(terms))
    if node.operation not in _PRODUCTS:
        return _with_operands(node, regrouped, coin)
    factors = [(regrouped(factor, coin), divides) for factor, divides in _factors(node, False)]
    coin.shuffle(factors)
    result, _ = factors.pop(next(i for i, (_, divides) in enumerate(factors) if not divides))
    for factor, divides in factors:
        result = result / factor if divides else result * factor
    return result


def multiplied_out(node: Num, coin: Random) -> Num:
    """a(b + c) as ab + ac, and (a + b) / c as a / c + b / c."""
    node = _with_operands(node, multiplied_out, coin)
    if node.operation not in _PRODUCTS:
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


def _factors(node: Num, divides: bool) -> Iterator[tuple[Num, bool]]:
    if node.operation in _PRODUCTS:
        yield from _factors(node.operands[0], divides)
        yield from _factors(node.operands[1], divides != (node.operation is ops.DIVIDE))
    else:
        yield node, divides
