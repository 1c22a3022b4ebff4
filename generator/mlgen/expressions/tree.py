"""An expression as nested tuples, such as ("*", ("number", "2"), ("symbol", "x"))."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

Tree = tuple[Any, ...]

ZERO: Tree = ("number", "0")
ONE: Tree = ("number", "1")
CONSTANTS = ("e", "pi")
# What is read of an answer that has a derivative still to be taken. It is no expression.
UNDONE = "(...)'"


def is_leaf(tree: Tree) -> bool:
    return tree[0] in ("number", "symbol")


def names_in(tree: Tree) -> set[str]:
    if is_leaf(tree):
        return {tree[1]} if tree[0] == "symbol" else set()
    return set[str]().union(*map(names_in, tree[1:]))


def size_of(tree: Tree) -> int:
    return 1 if is_leaf(tree) else 1 + sum(map(size_of, tree[1:]))


def substituted(tree: Tree, values: Mapping[str, Tree]) -> Tree:
    if is_leaf(tree):
        return values.get(tree[1], tree) if tree[0] == "symbol" else tree
    return (tree[0], *(substituted(each, values) for each in tree[1:]))


def fraction(value: Fraction | int) -> Tree:
    if value < 0:
        return ("minus", fraction(-value))
    top: Tree = ("number", str(value.numerator))
    return top if value.denominator == 1 else ("/", top, ("number", str(value.denominator)))
