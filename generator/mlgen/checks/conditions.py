"""A wording's conditions only compare: any arithmetic is the solver's, where it is exact."""

from collections.abc import Iterator
from pathlib import Path

from jinja2 import nodes

from mlgen.families.wording import syntax_trees

_OPERATORS = (nodes.Add, nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv, nodes.Mod, nodes.Pow)


def condition_faults(path: Path) -> Iterator[str]:
    faults: dict[int, str] = {}
    for tree in syntax_trees(path).values():
        # The names that `set` has given a calculated value, so far.
        calculated: set[str] = set()
        for node in tree.find_all((nodes.Assign, nodes.If, nodes.CondExpr, nodes.For)):
            if isinstance(node, nodes.Assign):
                targets = {*map(_name, (node.target, *node.target.find_all(nodes.Name)))} - {""}
                is_calculated = calculates(node.node, calculated)
                calculated = calculated | targets if is_calculated else calculated - targets
            elif isinstance(node, nodes.If | nodes.CondExpr | nodes.For) and node.test:
                if _is_constant(node.test):
                    faults[node.lineno] = "this condition does not depend on the variant"
                elif calculates(node.test, calculated):
                    faults[node.lineno] = "this condition rests on arithmetic in the wording"
    for line, fault in sorted(faults.items()):
        yield f"{path}, line {line}: {fault}; work it out in the solver, and use work.fact"


def calculates(node: nodes.Node, calculated: set[str]) -> bool:
    if _name(node) in calculated:
        return True
    if isinstance(node, nodes.Operand) and "in" in node.op and isinstance(node.expr, nodes.Add):
        return False  # `x in a + b` joins two lists
    if isinstance(node, _OPERATORS) and not (_is_constant(node) or _joins_lists(node)):
        return True
    if isinstance(node, nodes.Filter) and node.name == "sum" and not node.kwargs:
        return True
    # Finding a place in a list, as in `x[i - 1]`, is not working out a value.
    inner = node.iter_child_nodes(exclude=("arg",))
    return any(calculates(each, calculated) for each in inner)


def _name(node: nodes.Node) -> str:
    if isinstance(node, nodes.NSRef):
        return f"{node.name}.{node.attr}"
    if isinstance(node, nodes.Getattr):
        return f"{_name(node.node)}.{node.attr}"
    return node.name if isinstance(node, nodes.Name) else ""


def _is_constant(node: nodes.Node) -> bool:
    return not isinstance(node, nodes.Name) and node.find(nodes.Name) is None


def _joins_lists(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Add) and any(
        isinstance(side, nodes.List) or _joins_lists(side) for side in (node.left, node.right)
    )
