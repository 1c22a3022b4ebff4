"""A question's formulas. Python's parser reads them, and only arithmetic is ever worked out."""

import ast
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from mlgen import author
from mlgen.questions.own.sections import Passage
from mlgen.solver.expression import Num, Symbol, num
from mlgen.solver.sheet_entries import Relation
from mlgen.support.errors import suggestion

Result = Num | str | bool
Lookup = Callable[[str], Result]

_LONGEST = 500
_MOST_BITS, _LARGEST, _MOST_TO_CHOOSE_FROM = 20_000, 1e100, 10_000
_TYPED = str.maketrans(
    {"^": "**", "×": "*", "·": "*", "÷": "/", "−": "-", "≤": "<=", "≥": ">=", "≠": "!="}
    | dict.fromkeys("“”", '"')
)
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_RELATIONS: dict[type, Relation] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_SYNTAX = (
    *_OPERATORS, ast.BinOp, ast.UnaryOp, ast.USub, ast.UAdd, ast.Not, ast.BoolOp, ast.And, ast.Or,
    ast.Compare, ast.IfExp, ast.Call, ast.Name, ast.Load, ast.Constant,
)  # fmt: skip


def _choose(n: Num, k: Num) -> Num:
    if n.value > _MOST_TO_CHOOSE_FROM:
        raise OverflowError
    return author.choose(n, k)


_OF_ONE = "sqrt exp ln log2 log10 tanh sigmoid ceil floor normal_cdf normal_density normal_quantile"
# Each with the number of its arguments, or 0 for any.
FUNCTIONS: dict[str, tuple[Callable[..., Result], int]] = {
    **{name: (getattr(author, name), 1) for name in _OF_ONE.split()},
    "abs": (abs, 1),
    "whole": (lambda x: x.value == int(x), 1),
    "choose": (_choose, 2),
    "t_critical": (author.t_critical, 2),
    "chi_squared_critical": (author.chi_squared_critical, 2),
    "max": (author.maximum, 0),
    "min": (author.minimum, 0),
    "sum": (lambda *terms: author.total(terms), 0),
    "mean": (lambda *terms: author.total(terms) / len(terms), 0),
}
CONSTANTS: dict[str, Result] = {"pi": author.PI, "true": True, "false": False}


class Formula:
    def __init__(self, place: Passage, text: str) -> None:
        self.place = place
        if len(text) > _LONGEST:
            raise place.error(f"a formula may have {_LONGEST} characters. Use more steps.")
        source = re.sub(r"(?<![<>=!])=(?!=)", "==", text.strip().translate(_TYPED))
        self._source = re.sub(r"\blambda\b", "lambda_", source)
        try:
            self._tree = ast.parse(self._source, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise self._unreadable(text) from None
        nodes = list(ast.walk(self._tree))
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        is_sound = all(isinstance(node, _SYNTAX) for node in nodes) and all(
            isinstance(node.value, int | float | str)
            for node in nodes
            if isinstance(node, ast.Constant)
        )
        if not is_sound or not all(isinstance(call.func, ast.Name) for call in calls):
            raise self._unreadable(text)
        for call in calls:
            self._check_call(ast.unparse(call.func), len(call.args))
        called = {call.func for call in calls}
        used = [node for node in nodes if isinstance(node, ast.Name) and node not in called]
        self.names = list(dict.fromkeys(map(_name, used)))

    @property
    def name(self) -> str | None:
        """If the formula is nothing but a name."""
        return self.names[0] if isinstance(self._tree, ast.Name) else None

    @property
    def is_rounded(self) -> bool:
        return isinstance(self._tree, ast.Call) and ast.unparse(self._tree.func) in (
            "ceil",
            "floor",
        )

    def value(self, lookup: Lookup) -> Result:
        """Raises ArithmeticError or ValueError where it is undefined."""
        return self._value(self._tree, lookup)

    def comparison(self, lookup: Lookup) -> tuple[Num, Relation, Num] | None:
        """Its two sides, if it is one inequality."""
        tree = self._tree
        if not isinstance(tree, ast.Compare) or tree.ops[1:] or type(tree.ops[0]) not in _RELATIONS:
            return None
        left, right = (self._number(side, lookup) for side in (tree.left, *tree.comparators))
        return left, _RELATIONS[type(tree.ops[0])], right

    def _value(self, node: ast.expr, lookup: Lookup) -> Result:
        match node:
            case ast.Constant(value=str() | bool() as value):
                return value
            case ast.Constant():
                return self._literal(node)
            case ast.Name():
                return lookup(_name(node))
            case ast.UnaryOp(op=ast.Not()):
                return not self._value(node.operand, lookup)
            case ast.UnaryOp():
                return _signed(self._number(node.operand, lookup), isinstance(node.op, ast.USub))
            case ast.BinOp():
                sides = self._number(node.left, lookup), self._number(node.right, lookup)
                return _bounded(_OPERATORS[type(node.op)](*sides))
            case ast.BoolOp():
                combine = all if isinstance(node.op, ast.And) else any
                return combine(self._value(each, lookup) for each in node.values)
            case ast.IfExp():
                return self._value(
                    node.body if self._value(node.test, lookup) else node.orelse, lookup
                )
            case ast.Compare():
                is_order = any(type(each) in _RELATIONS for each in node.ops)
                read = self._number if is_order else self._value
                terms = [read(each, lookup) for each in (node.left, *node.comparators)]
                pairs = zip(node.ops, terms, terms[1:], strict=False)
                return all(_OPERATORS[type(op)](left, right) for op, left, right in pairs)
        assert isinstance(node, ast.Call)
        function, _ = FUNCTIONS[ast.unparse(node.func)]
        return _bounded(function(*(self._number(each, lookup) for each in node.args)))

    def _number(self, node: ast.expr, lookup: Lookup) -> Num:
        if not isinstance(value := self._value(node, lookup), Num):
            raise self.place.error(f"'{ast.unparse(node)}' is not a number, but is used as one.")
        return value

    def _literal(self, node: ast.Constant) -> Num:
        typed = ast.get_source_segment(self._source, node) or ""
        if not re.fullmatch(r"[\d.]{1,30}([eE][-+]?\d{1,2})?", typed):
            raise self.place.error(f"'{typed[:40]}' is too large, or not a plain number.")
        return num(node.value if isinstance(node.value, int) else Fraction(typed))

    def _check_call(self, name: str, arguments: int) -> None:
        if name not in FUNCTIONS:
            hint = " Write ln, log2 or log10." if name == "log" else suggestion(name, FUNCTIONS)
            known = f" To multiply, write *. The functions are {', '.join(FUNCTIONS)}."
            raise self.place.error(f"there is no function '{name}'.{hint or known}")
        if arguments != (FUNCTIONS[name][1] or arguments or 1):
            raise self.place.error(f"{name} takes {FUNCTIONS[name][1] or 'some'} numbers.")

    def _unreadable(self, text: str) -> Exception:
        return self.place.error(
            f"'{text.strip()[:60]}' is not a formula. Use numbers with a decimal point, names, "
            "+ - * / ^ and brackets, as in 2 * sqrt(n)."
        )


def _name(node: ast.Name) -> str:
    return "lambda" if node.id == "lambda_" else node.id


def _signed(number: Num, is_negated: bool) -> Num:
    if not is_negated:
        return number
    is_literal = not (number.operation or isinstance(number.symbol, Symbol))
    return num(-number.value) if is_literal else -number


def _bounded(result: Result) -> Result:
    """Powers of powers would otherwise take for ever."""
    if isinstance(result, Num):
        bits = max(each.bit_length() for each in result.value.as_integer_ratio())
        if bits > _MOST_BITS or abs(float(result)) > _LARGEST:
            raise OverflowError
    return result
