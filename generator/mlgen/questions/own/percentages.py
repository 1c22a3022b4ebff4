"""Whether a formula gives a percentage, such as 40, or may give a share, such as 0.4."""

import ast
import re
from functools import cache

from mlgen.questions.own.formulas import Formula
from mlgen.questions.own.numbers import Numbers

_WITH_PERCENT = re.compile(
    r"(?:\{\{ *(\w+) *\}\}|(\d+(?:\.\d+)?))(?:[$*~ \xa0]|\\,)*(?:\\?%|per ?cent)", re.IGNORECASE
)
_KEEP_THE_UNIT = ("abs", "min", "max", "sum", "mean", "round", "ceil", "floor")
_HIGHEST_POWER = 4


def is_plainly_percent(formula: Formula, text: str, numbers: Numbers) -> bool:
    """Counts factors of 100. A number that `text` prints with a % has one, so p / q has none."""
    printed = {name or f"{float(number):g}" for name, number in _WITH_PERCENT.findall(text)}

    @cache
    def factors(node: ast.expr) -> set[float]:
        """Each count that it may have, since 100 may also be just a number."""
        match node:
            case ast.Constant(value=int(value) | float(value)):
                return {0, 1} if f"{value:g}" in (*printed, "100") else {0, -(value == 0.01)}
            case ast.Name(id=name) if name in printed:
                return {1}
            case ast.Name(id=name) if name in numbers.definitions:
                return factors(numbers.definitions[name].formula.tree)
            case ast.UnaryOp():
                return factors(node.operand)
            case ast.BinOp(op=ast.Mult() | ast.Div()):
                sign = 1 if isinstance(node.op, ast.Mult) else -1
                both = {a + sign * b for a in factors(node.left) for b in factors(node.right)}
                return {each for each in both if abs(each) <= _HIGHEST_POWER and not each * 2 % 1}
            case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=int(power) | float(power))):
                return {each * power for each in factors(node.left)}
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                return factors(node.left) | factors(node.right)
            case ast.IfExp():
                return factors(node.body) | factors(node.orelse)
            case ast.Call(func=ast.Name(id="sqrt")):
                return {each / 2 for each in factors(node.args[0])}
            case ast.Call(func=ast.Name(id=name)) if name in _KEEP_THE_UNIT:
                return set().union(*map(factors, node.args))
        return {0}

    defined = numbers.definitions.get(formula.name or "")
    whole = defined.formula if defined else formula
    is_decision = whole.name in ("true", "false") or isinstance(
        whole.tree, ast.Compare | ast.BoolOp
    )
    return whole.is_literal or is_decision or 1 in factors(formula.tree)
