"""The mistakes that a classmate can make on a route, each carried on to its end."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from mlgen.families.answers import as_json
from mlgen.families.variant import OFF_DOMAIN, Variant, rerun
from mlgen.model.acceptance import accepts, shape_of
from mlgen.model.exercise import Json, Line
from mlgen.questions.find_error import alterations
from mlgen.questions.find_error.alterations import Alteration
from mlgen.questions.find_error.route import (
    Route,
    StepId,
    calculation_at,
    equation,
    leaves_of,
    steps_used,
)
from mlgen.questions.find_error.usual_ranges import UsualRanges
from mlgen.solver.draws import Draw
from mlgen.solver.expression import Num
from mlgen.solver.givens import numbers_in
from mlgen.solver.matrix import cells_of
from mlgen.solver.rounding import tolerance
from mlgen.solver.sheet_entries import Calculation
from mlgen.solver.work import Sheet

# A value this many tolerances from the right one is wrong, however either is rounded.
CLEARLY = 3
_TRIES_A_KIND = 8


class Mistake(NamedTuple):
    """Places count the route's steps. `cause` is a slip's name, or an alteration."""

    cause: str | Alteration
    equations: list[Line]
    result: Json
    place: int
    # Where it is wrong beyond dispute, whatever the classmate meant by a symbol of their own.
    proved_at: int

    def is_within(self, line: range) -> bool:
        return self.place in line and self.proved_at in line


def slipped_sheets(variant: Variant) -> dict[str, Sheet]:
    return {slip: rerun(variant.family, variant.given, slip=slip) for slip in variant.sheet.slips}


class Mistakes:
    def __init__(self, route: Route, ranges: UsualRanges, slipped: dict[str, Sheet]) -> None:
        self._route, self._ranges, self._slipped = route, ranges, slipped

    @cached_property
    def slips(self) -> list[Mistake]:
        found = (self._judged(name, self._entries(sheet)) for name, sheet in self._slipped.items())
        return [*filter(None, found)]

    def within(self, line: range, draw: Draw) -> Iterator[Mistake]:
        """In random order, but the family's slips first, since those test the method."""
        yield from draw.shuffled(each for each in self.slips if each.is_within(line))
        for kind in (*draw.shuffled([self._mix_ups, self._wrong_signs]), self._miscopies):
            for place, alteration in draw.shuffled(kind(line))[:_TRIES_A_KIND]:
                with suppress(*OFF_DOMAIN):
                    if (found := self._altered(place, alteration)) and found.is_within(line):
                        yield found

    def _miscopies(self, line: range) -> Iterator[tuple[int, Alteration]]:
        for place, node in self._nodes(line):
            for each in alterations.miscopies(node, self._route.digits):
                if self._is_evident(place, each) or place in self._before_answer(line):
                    yield place, each

    def _mix_ups(self, line: range) -> Iterator[tuple[int, Alteration]]:
        for place, node in self._nodes(self._before_answer(line)):
            used = {*map(id, leaves_of(self._route.entries[place]))}
            for other in self._quantities:
                is_known = not other.key or self._route.can_use(other.key[:2], place)
                if is_known and id(other) not in used:
                    yield from ((place, each) for each in alterations.mix_ups(node, other))

    def _wrong_signs(self, line: range) -> Iterator[tuple[int, Alteration]]:
        for place, node in self._nodes(self._before_answer(line)):
            if not self._is_in_series(place):  # where another sign would stand out
                yield from ((place, each) for each in alterations.wrong_signs(node))

    def _before_answer(self, line: range) -> range:
        """The line as far as its last step that a prompt asks for."""
        asked = [place for place in line if self._route.steps[place] in self._route.asked]
        return range(line.start, max(asked, default=-1) + 1)

    def _nodes(self, places: range) -> Iterator[tuple[int, Num]]:
        for place in (each for each in places if self._route.equations[each].numbers):
            nodes = alterations.printed_nodes(self._route.entries[place].expression)
            yield from ((place, node) for node in {id(each): each for each in nodes}.values())

    @cached_property
    def _quantities(self) -> list[Num]:
        leaves = (leaf for entry in self._route.entries for leaf in leaves_of(entry))
        return [*{id(leaf): leaf for leaf in leaves if leaf.symbol}.values()]

    @cached_property
    def _numbers(self) -> set[float]:
        given = numbers_in(self._route.variant.given)
        return {abs(float(x)) for x in self._quantities}.union(map(abs, given))

    def _is_in_series(self, place: int) -> bool:
        names = [name for name, _ in self._route.steps]
        return names.count(names[place]) > 2

    def _is_evident(self, place: int, alteration: Alteration) -> bool:
        """Whether it puts in a number from nowhere, or breaks the pattern of a series."""
        is_new = abs(float(alteration.wrong)) not in self._numbers
        return alteration.name == "miscopied" and (is_new or self._is_in_series(place))

    def _altered(self, place: int, alteration: Alteration) -> Mistake | None:
        route, right = self._route, self._route.entries[place]
        expression = alterations.altered(right.expression, alteration)
        pairs = [*zip(cells_of(right.result), cells_of(expression), strict=True)]
        if not any(self._is_far(wrong, cell) for cell, wrong in pairs):
            return None
        values = {cell.key: wrong.value for cell, wrong in pairs if cell.key}
        variant = route.variant
        entries = self._entries(rerun(variant.family, variant.given, replacements=values))
        if not entries:
            return None
        entries[place] = replace(entries[place], expression=expression)
        found = self._judged(alteration, entries, self._is_evident(place, alteration))
        is_seen = found and found.equations[place].numbers != route.equations[place].numbers
        return found if is_seen else None

    def _is_far(self, wrong: Num, right: Num) -> bool:
        width = tolerance(right.value, right.error, self._route.digits)
        return abs(float(wrong) - float(right)) > CLEARLY * width

    def _entries(self, sheet: Sheet) -> list[Calculation]:
        """Empty, unless the run takes the same steps, and uses no others."""
        route = self._route
        entries = [*filter(None, (calculation_at(sheet, step) for step in route.steps))]
        is_alike = len(entries) == len(route.steps) and all(
            wrong.symbol == right.symbol
            and shape_of(wrong.value) == shape_of(right.value)
            and all(route.can_use(step, place) for step in steps_used(wrong))
            for place, (wrong, right) in enumerate(zip(entries, route.entries, strict=True))
        )
        return entries if is_alike else []

    def _judged(
        self, cause: str | Alteration, entries: list[Calculation], is_evident: bool = False
    ) -> Mistake | None:
        route = self._route
        if not entries or accepts(route.blank, result := route.result(entries), CLEARLY):
            return None
        printed = route.finished(entries), route.finished(route.entries)
        if route.prints_answer(entries) or not all(map(self._ranges.allow, *printed)):
            return None
        wrong = [n for n, each in enumerate(entries) if self._is_wrong(route.steps[n], each)]
        equations = [equation(entry, route.digits) for entry in entries]
        pairs = [*zip(equations, route.equations, strict=True)]
        # A bare number in place of a calculation would give its line away.
        if any(bool(new.numbers) != bool(old.numbers) for new, old in pairs):
            return None
        place = next((n for n, (new, old) in enumerate(pairs) if new != old), wrong[0])
        proved_at = place if is_evident else wrong[0]
        return Mistake(cause, equations, result, place, proved_at)

    def _is_wrong(self, step: StepId, entry: Calculation) -> bool:
        route = self._route
        is_asked = step in route.asked
        return is_asked and not accepts(route.blank_of(step), as_json(entry.value), CLEARLY)
