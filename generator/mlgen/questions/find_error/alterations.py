"""Small mistakes that any traced expression allows, for a line with no slip of the family's."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from mlgen.solver import operations as ops
from mlgen.solver.expression import Num, apply
from mlgen.solver.functions import PI
from mlgen.solver.matrix import Matrix
from mlgen.solver.numbers import for_print, plain, terminates

# A number is not mistaken for one that is this many times larger or smaller.
_MOST_RATIO = 3


class Alteration(NamedTuple):
    """`name` is that of its phrase."""

    name: str
    right: Num
    wrong: Num


def printed_nodes(expression: Num | Matrix) -> list[Num]:
    if isinstance(expression, Num):
        return expression.nodes()
    within = expression.operands if expression.operation else expression
    return [node for each in within for node in printed_nodes(each)]


def miscopies(leaf: Num, digits: int) -> Iterator[Alteration]:
    """Two digits swapped, or one misread, so that the number is as long as it was."""
    is_fraction = leaf.form == "fraction" or (leaf.form == "given" and not terminates(leaf.value))
    if not _is_quantity(leaf) or (is_fraction and leaf.value != int(leaf.value)):
        return
    text = plain(for_print(leaf.value, digits))
    places = [n for n, each in enumerate(text) if each.isdigit() and text[: n + 1].strip("-0.")][:2]
    copies = [text[:n] + text[n + 1] + text[n] + text[n + 2 :] for n in places if n + 1 in places]
    copies += [text[:n] + new + text[n + 1 :] for n in places[-1:] for new in "23456789"]
    for copy in copies:
        change = Fraction(Decimal(copy) - Decimal(text))
        value = leaf.value + (int(change) if isinstance(leaf.value, int) else change)
        if _is_mistakable(leaf, wrong := replace(leaf, value=value)):
            yield Alteration("miscopied", leaf, wrong)


def mix_ups(leaf: Num, other: Num) -> Iterator[Alteration]:
    """Another quantity of the exercise in its place."""
    is_alike = isinstance(other.value, int) == isinstance(leaf.value, int)
    if _is_quantity(leaf) and _is_quantity(other) and is_alike and _is_mistakable(leaf, other):
        yield Alteration("mixed_up", leaf, other)


def wrong_signs(node: Num) -> Iterator[Alteration]:
    if node.operation is ops.SUBTRACT:
        yield Alteration("added", node, apply(ops.SUM, *node.operands))
    elif node.operation is ops.SUM and len(node.operands) == 2:
        yield Alteration("subtracted", node, apply(ops.SUBTRACT, *node.operands))
    elif _is_quantity(node) and node.value < 0:
        yield Alteration("lost_minus", node, replace(node, value=-node.value))


def altered(expression: Num | Matrix, alteration: Alteration) -> Num | Matrix:
    if isinstance(expression, Num):
        return _altered_number(expression, alteration)
    cells = expression.reshaped(_altered_number(cell, alteration) for cell in expression)
    operands = tuple(altered(each, alteration) for each in expression.operands)
    return replace(expression, cells=cells, operands=operands)


def _altered_number(node: Num, alteration: Alteration) -> Num:
    if node is alteration.right:
        return alteration.wrong
    if not node.operation:
        return node
    operands = (_altered_number(each, alteration) for each in node.operands)
    return apply(node.operation, *operands, note=node.note)


def _is_quantity(node: Num) -> bool:
    """A given or an earlier result, as against a formula's constant."""
    return bool(node.symbol) and not node.operation and node is not PI


def _is_mistakable(right: Num, wrong: Num) -> bool:
    ratio = float(wrong) / float(right) if right.value else 0
    return 1 / _MOST_RATIO <= ratio <= _MOST_RATIO and ratio != 1
