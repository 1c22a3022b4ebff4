"""An exercise without some parts, and with only the working and tables that the rest need."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from string import ascii_lowercase
from typing import NamedTuple

from msgspec.structs import replace

from mlgen.families.variant import Variant, rerun
from mlgen.model.exercise import Exercise, Part
from mlgen.solver.expression import Num, StepKey
from mlgen.solver.matrix import Matrix, cells_of
from mlgen.solver.numbers import Value
from mlgen.solver.sheet_entries import (
    Answer,
    Calculation,
    Cell,
    Decision,
    Drawing,
    Entry,
    Tabulation,
)
from mlgen.solver.work import Sheet
from mlgen.support.errors import FamilyError


class _Run(NamedTuple):
    """The entries behind one block of a part's working."""

    part: str
    cells: list[Cell]


def without(exercise: Exercise, variant: Variant, omitted: Collection[str]) -> Exercise:
    """An omitted part's working moves to the first kept part that builds on it."""
    runs, blocks = _runs(variant.sheet), [each for part in exercise.parts for each in part.working]
    kept: list[Part] = []
    shown: set[int] = set()
    slips_shown: set[str] = set()
    for part in (part for part in exercise.parts if part.name not in omitted):
        needed = _needed(runs, part.name, variant, omitted)
        working = [blocks[at] for at in sorted(needed - shown)]
        slips = [replace(slip, inherited=slip.name in slips_shown) for slip in part.slips]
        kept.append(replace(part, label=ascii_lowercase[len(kept)], working=working, slips=slips))
        shown |= needed
        slips_shown.update(slip.name for slip in slips)
    hidden = _names(cell for at, run in enumerate(runs) if at not in shown for cell in run.cells)
    closes = exercise.parts[-1].name not in omitted
    closes &= not hidden & _names_read(_cells(variant.sheet.working))
    read = _nodes(cell for at in shown for cell in runs[at].cells)
    tables = {node.operation.table for node in read if node.operation}
    minutes = round(exercise.minutes * sum(part.points for part in kept) / exercise.points)
    return replace(
        exercise,
        parts=kept,
        closing=exercise.closing if closes else [],
        tables=[name for name in exercise.tables if name in tables],
        lesson="",  # it draws on all the parts
        minutes=max(minutes, 1),
    )


def named_constants(variant: Variant, part: str) -> set[float]:
    """The values to which the solver gives a symbol, on its way to the part's answers."""
    steps = variant.sheet.steps
    question = next(each for each in variant.sheet.questions if each.name == part)
    cells, seen = _cells(question.working), set[str]()
    while fresh := _names_read(cells) - seen:
        cells += [cell for name in fresh for cell in steps[name]]
        seen |= fresh
    return {abs(float(node)) for node in _nodes(cells) if node.symbol and not node.key}


def results_by_part(sheet: Sheet) -> dict[str, list[object]]:
    """The answers, and what each decision compares, which moves before the verdict does."""
    results: dict[str, list[object]] = {}
    for part in sheet.questions:
        compared = _nodes(each for each in part.answers if isinstance(each, Decision))
        results[part.name] = [each.value for each in (*part.answers, *compared)]
    return results


def _runs(sheet: Sheet) -> list[_Run]:
    return [
        _Run(question.name, _cells(entries))
        for question in sheet.questions
        for _, entries in groupby(question.working, lambda each: each.name)
    ]


def _needed(
    runs: Sequence[_Run], part: str, variant: Variant, omitted: Collection[str]
) -> set[int]:
    """The places of the part's own runs, and of the omitted ones that lead to them."""
    needed = {at for at, run in enumerate(runs) if run.part == part}
    order = [question.name for question in variant.sheet.questions]
    question = variant.sheet.questions[order.index(part)]
    cells = [cell for at in needed for cell in runs[at].cells]
    answered = {each.key for a in question.answers for each in _values(a) if each.key}
    earlier = [name for name in order[: order.index(part)] if name in omitted]
    # A result that reads no step or given was found off the sheet, as by row operations.
    is_unexplained = any(
        isinstance(cell, Calculation)
        and not any(node.key or node.symbol for node in _nodes([cell]))
        for cell in cells
    )
    for at, run in reversed([*enumerate(runs)]):
        if run.part not in earlier:
            continue
        # A reason may lean on the one before it, so a part's working is cut only at its end.
        leads_on = at + 1 in needed and runs[at + 1].part == run.part
        keys = {key for cell in run.cells for key, _ in _changed(cell)}
        is_read = keys & (answered | {node.key for node in _nodes(cells)})
        may_explain = is_unexplained and run.cells and not keys
        if leads_on or is_read or may_explain or _moves(run, part, variant):
            needed.add(at)
            cells += run.cells
    return needed


def _moves(run: _Run, part: str, variant: Variant) -> bool:
    """Whether other results there change the part's, as when the solver branches on them."""
    right = results_by_part(variant.sheet)[part]
    changes = [pair for cell in run.cells for pair in _changed(cell)]
    numbers = [(key, value) for key, value in changes if not isinstance(value, str | bool)]
    trials = [dict(changes)] if changes else []
    for factor in (0, 50) if numbers else ():  # ranks move only if some change and others stay
        trials += [{key: value * factor for key, value in numbers[at::2]} for at in (0, 1)]
    try:
        sheets = (rerun(variant.family, variant.given, replacements=each) for each in trials)
        return any(results_by_part(sheet).get(part, right) != right for sheet in sheets)
    except FamilyError:  # the solver cannot go on from such values, so it does read them
        return True


def _changed(cell: Cell) -> Iterator[tuple[StepKey, Value | str | bool]]:
    if isinstance(cell, Decision):
        yield cell.key, next((each for each in cell.options if each != cell.value), cell.value)
    elif isinstance(cell, Calculation):
        yield from ((each.key, each.value + 1) for each in cells_of(cell.result) if each.key)


def _values(answer: Answer) -> Sequence[Num | Decision]:
    return [answer] if isinstance(answer, Decision) else cells_of(answer)


def _cells(entries: Iterable[Entry]) -> list[Cell]:
    cells: list[Cell] = []
    for entry in entries:
        if isinstance(entry, Tabulation):
            cells += [cell for column in entry.columns.values() for cell in column]
        elif not isinstance(entry, Drawing):
            cells.append(entry)
    return cells


def _nodes(cells: Iterable[Cell]) -> Iterator[Num]:
    read: Sequence[Num | Matrix]
    for cell in cells:
        if isinstance(cell, Decision):
            read = cell.comparison[::2] if cell.comparison else ()
        else:
            read = (cell.expression,) if isinstance(cell, Calculation) else cell.values
        yield from (node for each in read for one in cells_of(each) for node in one.nodes())


def _names(cells: Iterable[Cell]) -> set[str]:
    return {cell.name for cell in cells}


def _names_read(cells: Iterable[Cell]) -> set[str]:
    return {node.key[0] for node in _nodes(cells) if node.key}
