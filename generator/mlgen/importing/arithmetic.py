"""A source's formula: worked out in floats, and written as mlgen's where it has the functions."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from mlgen.importing.source import NotCarriedError

_LONGEST, _MOST_NODES = 500, 300
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def _rounded(number: float, places: float = 0) -> float:
    """PHP rounds a half away from zero."""
    return float(Decimal(f"{number:.15g}").quantize(Decimal(10) ** -int(places), ROUND_HALF_UP))


_OF_MATH = "sqrt exp log10 tanh ceil floor sin cos tan asin acos atan atan2 sinh cosh fmod pow log"
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(math, name) for name in _OF_MATH.split()},
    "abs": abs,
    "min": min,
    "max": max,
    "round": _rounded,
    "ln": math.log,
    "deg2rad": math.radians,
    "rad2deg": math.degrees,
    "log1p": math.log1p,
}
_IN_MLGEN = {"sqrt", "exp", "ln", "log10", "tanh", "ceil", "floor", "abs", "min", "max"}


class Arithmetic:
    """`text` is in Python's notation, with `log` for the natural logarithm."""

    def __init__(self, text: str) -> None:
        self._text = re.sub(r"\bpi\s*\(\s*\)", "pi", " ".join(text.split()))
        if len(self._text) > _LONGEST:
            raise NotCarriedError(f"its formula has over {_LONGEST} characters")
        try:
            self._tree = ast.parse(self._text, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise self._unworkable() from None
        if len([*ast.walk(self._tree)]) > _MOST_NODES:
            raise self._unworkable()

    def value(self, numbers: Mapping[str, Decimal]) -> float:
        try:
            value = _value(self._tree, {"pi": math.pi, **numbers})
        except (ArithmeticError, ValueError, TypeError, KeyError):
            raise self._unworkable() from None
        if not math.isfinite(value):
            raise self._unworkable()
        return value

    def for_mlgen(self) -> str | None:
        tree = _InMlgensWords().visit(ast.parse(self._text, mode="eval"))
        called = {ast.unparse(each.func) for each in ast.walk(tree) if isinstance(each, ast.Call)}
        return ast.unparse(tree).replace(" ** ", "^") if called <= _IN_MLGEN else None

    def _unworkable(self) -> NotCarriedError:
        return NotCarriedError(f"mlgen cannot work out its formula '{self._text[:60]}'")


class _InMlgensWords(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        logs: list[ast.expr] = [ast.Call(ast.Name("ln"), [each], []) for each in node.args]
        match ast.unparse(node.func), node.args:
            case "pow", [base, exponent]:
                return ast.BinOp(base, ast.Pow(), exponent)
            case "log", [_]:
                return logs[0]
            case "log", [_, _]:
                return ast.BinOp(logs[0], ast.Div(), logs[1])
        return node


def _value(node: ast.expr, numbers: Mapping[str, Decimal | float]) -> float:
    match node:
        case ast.Constant(value=int() | float() as value):
            return float(value)
        case ast.Name():
            return float(numbers[node.id])
        case ast.UnaryOp():
            return _OPERATORS[type(node.op)](_value(node.operand, numbers))
        case ast.BinOp():
            return _OPERATORS[type(node.op)](
                _value(node.left, numbers), _value(node.right, numbers)
            )
        case ast.Call(func=ast.Name(id=name), keywords=[]):
            return float(_FUNCTIONS[name](*(_value(each, numbers) for each in node.args)))
    raise ValueError
