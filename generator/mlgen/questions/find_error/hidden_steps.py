"""Steps that choose what a route calculates, such as a best split, but are not on it."""

from collections.abc import Iterator

from mlgen.families.variant import rerun
from mlgen.questions.find_error.route import Route
from mlgen.solver.expression import StepKey
from mlgen.solver.matrix import cells_of
from mlgen.solver.numbers import Value
from mlgen.solver.sheet_entries import Decision
from mlgen.solver.work import Replacements


def rests_on_hidden_steps(route: Route) -> bool:
    """Whether another result for any step that it leaves out would change it."""
    for values in _other_results(route):
        sheet = rerun(route.variant.family, route.variant.given, replacements=values)
        pairs = zip((route.calculation(sheet, x) for x in route.steps), route.entries, strict=True)
        if any(new and (new.symbol, new.value) != (old.symbol, old.value) for new, old in pairs):
            return True
    return False


def _other_results(route: Route) -> Iterator[Replacements]:
    for name, uses in route.variant.sheet.steps.items():
        values: dict[StepKey, Value | str | bool] = {}
        for use, entry in enumerate(uses):
            if isinstance(entry, Decision):
                values[entry.key] = next((x for x in entry.options if x != entry.value), "")
            elif not route.can_use((name, use), len(route.steps)):
                values |= {cell.key: -cell.value for cell in cells_of(entry.result) if cell.key}
        if values:
            yield values
