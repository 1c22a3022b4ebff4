"""A question's formulas. Python's parser reads them, and only arithmetic is ever worked out."""

import ast
import operator
import re
import warnings
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from mlgen.questions.own.functions import FUNCTIONS, Value, bounded, power
from mlgen.questions.own.passage import Passage
from mlgen.solver.expression import Num, num
from mlgen.solver.sheet_entries import Relation
from mlgen.support.errors import suggestion

Lookup = Callable[[str], Value]

_LONGEST, _DEEPEST = 500, 40
_TYPED = str.maketrans(
    {"^": "**", "²": "**2", "³": "**3", "×": "*", "·": "*", "÷": "/", "π": "pi"}
    | {"−": "-", "–": "-", "≤": "<=", "≥": ">=", "≠": "!=", "“": '"', "”": '"', "\xa0": " "}
)
_LONE_EQUALS = re.compile(r"(?<![<>=!])=(?!=)")
_THOUSANDS = re.compile(r"\d,\d{3}(?![\d.])")
_LITERAL = re.compile(r"[\d.]{1,30}([eE][-+]?\d{1,2})?")
_HINTS = {
    r"\d ?%": "Write a percentage as a decimal, such as 0.05.",
    r"^[^()]*\d,\d": "Write decimals with a point, and thousands with no comma.",
    r"\S (?:to|\.\.) \S": "A range's ends are plain numbers. To tie one to a name, use `require`.",
    r"(?:\b[\d.]+|\)) ?(?!(?:if|else|and|or|e[-+]?\d+)\b)[A-Za-z(]": "To multiply, write *.",
    "": "Use numbers, names, + - * / ^ and brackets, as in 2 * sqrt(n).",
}
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: power,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_RELATIONS: dict[type, Relation] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_LOGIC = (ast.Not, ast.BoolOp, ast.And, ast.Or, ast.Compare, ast.IfExp)
_SYNTAX = (*_OPERATORS, *_LOGIC, ast.BinOp, ast.UnaryOp, ast.USub, ast.UAdd, ast.Name, ast.Load)


class Formula:
    def __init__(self, place: Passage, text: str) -> None:
        self.place, self.text = place, text.strip()
        if len(text) > _LONGEST:
            raise place.error(f"a formula may have {_LONGEST} characters. Use more steps.")
        source = _LONE_EQUALS.sub("==", self.text.translate(_TYPED))
        self._source = re.sub(r"\blambda\b", "lambda_", source)
        self.tree, self.depth = self._parsed()
        nodes = list(ast.walk(self.tree))
        self._calls = {node: _name(node.func) for node in nodes if isinstance(node, ast.Call)}
        for call, name in self._calls.items():
            self._check_call(name, len(call.args))
        self._literals = {n: self._literal(n) for n in nodes if isinstance(n, ast.Constant)}
        called = {call.func for call in self._calls}
        used = [node for node in nodes if isinstance(node, ast.Name) and node not in called]
        self.names = list(dict.fromkeys(map(_name, used)))
        self.functions = list(self._calls.values())
        self.has_logic = any(isinstance(node, _LOGIC) for node in nodes)

    @property
    def name(self) -> str | None:
        """If the formula is nothing but a name."""
        return self.names[0] if isinstance(self.tree, ast.Name) else None

    @property
    def is_literal(self) -> bool:
        tree = self.tree
        return isinstance(tree.operand if isinstance(tree, ast.UnaryOp) else tree, ast.Constant)

    @property
    def is_equation(self) -> bool:
        """Such as `2 + 2 = 4`, which more likely shows working than asks for a yes or no."""
        return isinstance(self.tree, ast.Compare) and bool(_LONE_EQUALS.search(self.text))

    @property
    def places(self) -> int:
        """The decimals that it is rounded to or written with, if any."""
        match self.tree:
            case ast.Constant(value=float()) if found := re.fullmatch(r"\d*\.(\d{1,9})", self.text):
                return len(found[1])
            case ast.Call(func=ast.Name(id="round"), args=[_, ast.Constant(value=int(places))]):
                return places
        return 0

    def value(self, lookup: Lookup) -> Value:
        """Raises ArithmeticError or ValueError where it is undefined."""
        return self._value(self.tree, lookup)

    def holds(self, lookup: Lookup) -> bool:
        return self._truth(self.tree, lookup)

    def comparison(self, lookup: Lookup) -> tuple[Num, Relation, Num] | None:
        """Its two sides, if it is one inequality."""
        tree = self.tree
        if not isinstance(tree, ast.Compare) or tree.ops[1:] or type(tree.ops[0]) not in _RELATIONS:
            return None
        left, right = (self._number(side, lookup) for side in (tree.left, *tree.comparators))
        return left, _RELATIONS[type(tree.ops[0])], right

    def arguments(self, function: str, lookup: Lookup) -> Iterator[list[Num]]:
        for call in (call for call, name in self._calls.items() if name == function):
            yield [self._number(each, lookup) for each in call.args]

    def _value(self, node: ast.expr, lookup: Lookup) -> Value:
        match node:
            case ast.Constant():
                literal = self._literals[node]
                return literal if isinstance(literal, str | bool) else num(literal)
            case ast.Name():
                return lookup(_name(node))
            case ast.UnaryOp(op=ast.Not()):
                return not self._truth(node.operand, lookup)
            case ast.UnaryOp():
                return _signed(self._number(node.operand, lookup), isinstance(node.op, ast.USub))
            case ast.BinOp():
                sides = self._number(node.left, lookup), self._number(node.right, lookup)
                return bounded(_OPERATORS[type(node.op)](*sides))
            case ast.BoolOp():
                combine = all if isinstance(node.op, ast.And) else any
                return combine(self._truth(each, lookup) for each in node.values)
            case ast.IfExp():
                chosen = node.body if self._truth(node.test, lookup) else node.orelse
                return self._value(chosen, lookup)
            case ast.Compare():
                is_order = any(type(each) in _RELATIONS for each in node.ops)
                read = self._number if is_order else self._value
                terms = [read(each, lookup) for each in (node.left, *node.comparators)]
                if len({*map(type, terms)}) > 1:
                    raise self.place.error("compare a number with a number, and text with text.")
                pairs = zip(node.ops, terms, terms[1:], strict=False)
                return all(_OPERATORS[type(op)](left, right) for op, left, right in pairs)
        assert isinstance(node, ast.Call)
        function, _ = FUNCTIONS[self._calls[node]]
        return bounded(function(*(self._number(each, lookup) for each in node.args)))

    def _number(self, node: ast.expr, lookup: Lookup) -> Num:
        if not isinstance(value := self._value(node, lookup), Num):
            raise self.place.error(
                f"'{ast.unparse(node)}' is used as a number, but is '{str(value)[:40]}'. Give it "
                "only plain numbers, such as 1000 or 0.05."
            )
        return value

    def _truth(self, node: ast.expr, lookup: Lookup) -> bool:
        if not isinstance(value := self._value(node, lookup), bool):
            raise self.place.error(
                f"'{ast.unparse(node)}' is not a yes or no. Use `and`, `or`, `if` and `require` "
                "with comparisons, such as n > 5."
            )
        return value

    def _parsed(self) -> tuple[ast.expr, int]:
        if found := _THOUSANDS.search(self._source):
            raise self.place.error(
                f"'{found[0]}' can be read two ways. Write thousands with no comma, decimals with "
                "a point, and a space after a comma between two numbers."
            )
        try:
            with warnings.catch_warnings(action="error"):
                tree = ast.parse(self._source, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise self._unreadable() from None
        level: list[ast.AST] = [tree]
        for depth in range(1, _DEEPEST):
            if not all(map(_is_allowed, level)):
                raise self._unreadable()
            if not (level := [child for node in level for child in ast.iter_child_nodes(node)]):
                return tree, depth
        raise self.place.error("this formula has too many terms or brackets. Use more steps.")

    def _literal(self, node: ast.Constant) -> int | Fraction | str:
        if isinstance(node.value, str | bool):
            return node.value
        typed = ast.get_source_segment(self._source, node) or ""
        if not _LITERAL.fullmatch(typed):
            raise self.place.error(f"'{typed[:40]}' is too large, or not a plain number.")
        return node.value if isinstance(node.value, int) else Fraction(typed)

    def _check_call(self, name: str, arguments: int) -> None:
        if name not in FUNCTIONS:
            hint = " Write ln, log2 or log10." if name == "log" else suggestion(name, FUNCTIONS)
            known = f" To multiply, write *. The functions are {', '.join(FUNCTIONS)}."
            raise self.place.error(f"there is no function '{name}'.{(name[2:] and hint) or known}")
        if arguments != ((wanted := FUNCTIONS[name][1]) or arguments or 1):
            takes = ("numbers", "one number", "two numbers")[wanted]
            raise self.place.error(f"{name} takes {takes}. Write decimals with a point.")

    def _unreadable(self) -> Exception:
        hint = next(hint for shape, hint in _HINTS.items() if re.search(shape, self.text))
        return self.place.error(f"'{self.text[:60]}' is not a formula. {hint}")


def _is_allowed(node: ast.AST) -> bool:
    if isinstance(node, ast.Constant):
        return isinstance(node.value, int | float | str)
    return (
        isinstance(node.func, ast.Name) if isinstance(node, ast.Call) else isinstance(node, _SYNTAX)
    )


def _name(node: ast.expr) -> str:
    assert isinstance(node, ast.Name)
    return "lambda" if node.id == "lambda_" else node.id


def _signed(number: Num, is_negated: bool) -> Num:
    if not is_negated:
        return number
    return -number if number.operation or number.symbol else num(-number.value)
