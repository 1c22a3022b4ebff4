"""Every branch of a wording is reached by some variant or example."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from textwrap import shorten

from jinja2 import nodes

from mlgen.families.exercise_builder import Composer
from mlgen.families.story_names import draw_story_names
from mlgen.families.variant import Variant
from mlgen.families.wording import BODY, QUICK, placing_errors, story_phrases, syntax_trees
from mlgen.families.wording_filters import environment
from mlgen.support.errors import FamilyError

_REACH = "_reach"
_QUOTED_WIDTH = 50


class Branches:
    """The written arms of one file's conditions, and which of them are yet to be reached."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._names = draw_story_names("check", language=path.stem)
        # Each arm's line and first words.
        self._arms: list[tuple[int, str]] = []
        self._reached: set[int] = set()
        trees = syntax_trees(path)
        for heading, tree in trees.items():
            for condition in list(tree.find_all((nodes.If, nodes.CondExpr))):
                self._mark_arms(condition)
            if heading in (BODY, QUICK):
                _silence(tree)
        with placing_errors(path, {}):
            compiled = environment(path.stem).from_string
            self._templates = {heading: compiled(tree) for heading, tree in trees.items()}

    def reach_with(self, variants: Sequence[Variant], are_examples: bool = False) -> list[Variant]:
        """Returns those that were the first to reach some arm."""
        firsts = []
        for variant in variants:
            if (before := len(self._reached)) == len(self._arms):
                break
            values = Composer(variant, self._names).wording_values() | {_REACH: self._reached.add}
            story = self._render(f"story {variant.story}", values)
            values["story"] = story_phrases(variant.story, story)
            self._render(BODY, values)
            # An example may leave out the steps that the quick question prints.
            with suppress(*[FamilyError] * are_examples):
                if not variant.family.metadata.has_data:
                    self._render(QUICK, values)
            if len(self._reached) > before:
                firsts.append(variant)
        return firsts

    def unreached(self) -> Iterator[str]:
        left = (arm for number, arm in enumerate(self._arms) if number not in self._reached)
        for line, words in sorted(left):
            yield (
                f"{self._path}, line {line}: no variant or example reaches the branch '{words}'; "
                "widen the draws, add an example to examples.toml, or delete the branch"
            )

    def _render(self, heading: str, values: Mapping[str, object]) -> str:
        if heading not in self._templates:
            raise FamilyError(f"{self._path} needs a section '## {heading}'.")
        with placing_errors(self._path, values):
            return self._templates[heading].render(values)

    def _mark_arms(self, condition: nodes.Node) -> None:
        """Jinja holds each `elif` as an `If` of its own, and `else b if c` as a `CondExpr`."""
        if isinstance(condition, nodes.If):
            for arm in filter(None, (condition.body, condition.else_)):
                arm.insert(0, nodes.ExprStmt(self._mark(arm), lineno=condition.lineno))
        elif isinstance(condition, nodes.CondExpr):
            condition.expr1 = nodes.Or(self._mark([condition.expr1]), condition.expr1)
            if condition.expr2 and not isinstance(condition.expr2, nodes.CondExpr):
                condition.expr2 = nodes.Or(self._mark([condition.expr2]), condition.expr2)

    def _mark(self, arm: Sequence[nodes.Node]) -> nodes.Call:
        """A call that records the arm as reached, and gives None."""
        words = shorten("".join(map(_words, arm)), _QUOTED_WIDTH, placeholder=" ...")
        self._arms.append((arm[0].lineno, words))
        number = nodes.Const(len(self._arms) - 1)
        return nodes.Call(nodes.Name(_REACH, "load"), [number], [], None, None)


def _words(node: nodes.Node) -> str:
    if isinstance(node, nodes.TemplateData):
        return node.data
    if isinstance(node, nodes.Const):
        return str(node.value)
    if isinstance(node, nodes.Name):
        return node.name
    if isinstance(node, nodes.Getattr):
        return f"{_words(node.node)}.{node.attr}"
    inner = node.iter_child_nodes(exclude=("test",))
    return ("" if isinstance(node, nodes.Output) else " ").join(map(_words, inner))


def _silence(node: nodes.Node) -> None:
    """Drop what is only printed, since printing numbers takes most of the time."""
    if isinstance(node, nodes.Output):
        node.nodes = [each for each in node.nodes if _may_branch(each)]
    elif isinstance(node, nodes.Template | nodes.If | nodes.For):
        for child in node.iter_child_nodes():
            _silence(child)


def _may_branch(printed: nodes.Expr) -> bool:
    """A call may be to a macro with branches of its own."""
    kinds = (nodes.CondExpr, nodes.Call)
    return isinstance(printed, kinds) or any(map(printed.find, kinds))
