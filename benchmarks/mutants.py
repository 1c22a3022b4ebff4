"""Each small change that can be made to a solver: a sign, an operator, a comparison, a constant."""

import ast
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, ModuleType
from unittest.mock import patch

OPERATORS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mult,
    ast.Mod: ast.FloorDiv,
    ast.Pow: ast.Mult,
    ast.And: ast.Or,
    ast.Or: ast.And,
}
# An order is turned round, and changed in whether it holds at a tie.
COMPARISONS = {
    ast.Lt: (ast.Gt, ast.LtE),
    ast.LtE: (ast.GtE, ast.Lt),
    ast.Gt: (ast.Lt, ast.GtE),
    ast.GtE: (ast.LtE, ast.Gt),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
}
RELATIONS = {"<": (">", "<="), "<=": (">=", "<"), ">": ("<", ">="), ">=": ("<=", ">")}


@dataclass(frozen=True)
class Definition:
    """A function or constant of the module, or a method of the class that is its `owner`."""

    name: str
    statement: ast.stmt
    owner: str = ""


@dataclass(frozen=True)
class Mutant:
    line_and_column: str
    change: str
    definition: Definition
    code: CodeType

    def applied(self, module: ModuleType) -> AbstractContextManager[object]:
        made: dict[str, object] = {}
        exec(self.code, vars(module), made)
        if self.definition.owner:
            return patch.multiple(getattr(module, self.definition.owner), **made)
        return patch.multiple(module, **made)


def mutants_of(path: Path) -> Iterator[Mutant]:
    for definition in _used_by_solve(ast.parse(path.read_text("utf-8"))):
        alone = ast.Module([definition.statement], [])
        parents = {child: each for each in ast.walk(alone) for child in ast.iter_child_nodes(each)}
        for node in list(_solving_nodes(definition.statement)):
            for other in _changes(node):
                with _replaced(parents[node], node, other):
                    code = compile(alone, path, "exec")
                change = f"{ast.unparse(node)}  ->  {ast.unparse(other)}"
                yield Mutant(f"{node.lineno}:{node.col_offset + 1}", change, definition, code)


def _replaced(parent: ast.AST, old: ast.AST, new: ast.AST) -> AbstractContextManager[object]:
    def swapped(value: object) -> object:
        if isinstance(value, list):
            return [swapped(each) for each in value]
        return new if value is old else value

    return patch.dict(vars(parent), {name: swapped(each) for name, each in vars(parent).items()})


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    """What may stand in the node's place."""

    def changed(**fields: object) -> ast.AST:
        return type(node)(**vars(node) | fields)

    match node:
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp() if type(node.op) in OPERATORS:
            yield changed(op=OPERATORS[type(node.op)]())
        case ast.UnaryOp(op=ast.USub() | ast.Not()):
            yield node.operand
        case ast.Compare(ops=ops):
            for i, each in enumerate(ops):
                for other in COMPARISONS[type(each)]:
                    yield changed(ops=[*ops[:i], other(), *ops[i + 1 :]])
        case ast.Constant(value=bool(value)):
            yield changed(value=not value)
        case ast.Constant(value=int(value) | float(value)):
            yield changed(value=value + 1)
        case ast.Constant(value=str(value)):
            yield from (changed(value=other) for other in RELATIONS.get(value, ()))


def _used_by_solve(module: ast.Module) -> list[Definition]:
    unused = list(_definitions(module.body))
    names, used = {"solve"}, []
    while found := [each for each in unused if each.name in names]:
        unused = [each for each in unused if each not in found]
        used += found
        for node in (node for each in found for node in _solving_nodes(each.statement)):
            if isinstance(node, ast.Name | ast.Attribute):
                names.add(node.id if isinstance(node, ast.Name) else f".{node.attr}")
    return sorted(used, key=lambda each: each.statement.lineno)


def _definitions(body: list[ast.stmt], owner: str = "") -> Iterator[Definition]:
    for statement in body:
        match statement:
            case ast.ClassDef():
                yield from _definitions(statement.body, statement.name)
            case ast.FunctionDef(name=name) if name not in ("draw", "validate"):
                yield Definition(f".{name}" if owner else name, statement, owner)
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) if not owner:
                yield Definition(name, statement)


def _solving_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """All but figures, points, reasons to draw again and switches such as `fraction=True`."""
    match node:
        case ast.Call(func=ast.Attribute(attr="figure" | "require")):
            return
        case ast.FunctionDef(returns=ast.Name("Plot" | "Diagram")):
            return
        case ast.keyword(arg="points") | ast.keyword(value=ast.Constant(value=bool())):
            return
    yield node
    for child in ast.iter_child_nodes(node):
        yield from _solving_nodes(child)
