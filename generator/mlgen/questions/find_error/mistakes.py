"""The mistakes that a classmate can make on a route, each carried on to its end."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from mlgen.families.answers import as_json
from mlgen.families.variant import OFF_DOMAIN, Variant, rerun
from mlgen.model.acceptance import accepts, shape_of
from mlgen.model.exercise import Json, Line
from mlgen.questions.find_error.alterations import UNLIKELY, Alteration, wrong_methods
from mlgen.questions.find_error.equations import as_printed
from mlgen.questions.find_error.expressions import can_be_made_up_for, shape
from mlgen.questions.find_error.mix_ups import mix_ups, scale_mix_ups
from mlgen.questions.find_error.route import Route, leaves_of, steps_used
from mlgen.questions.find_error.usual_ranges import UsualRanges, is_absurd
from mlgen.solver.draws import Draw
from mlgen.solver.expression import Num, StepKey
from mlgen.solver.givens import numbers_in
from mlgen.solver.matrix import cells_of
from mlgen.solver.numbers import Value
from mlgen.solver.rounding import tolerance
from mlgen.solver.sheet_entries import Calculation
from mlgen.solver.tex import formula_tex
from mlgen.solver.work import Sheet

# A value this many tolerances from the right one is wrong, however either is rounded.
CLEARLY = 3
# A symbol that says what it stands for, though no task defines it.
_STANDARD_SYMBOL = re.compile(r"\\(det|bar|lVert|cdot|partial|nabla|ln)\b|\^\{-1\}|^P\(|^f'+\(")


class Mistake(NamedTuple):
    """Places count the route's steps. `cause` is a slip's name, or an alteration."""

    cause: str | Alteration
    # None for a step that the mistaken working has no use for, and so leaves out.
    equations: list[Line | None]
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
        self.route, self._ranges, self._slipped = route, ranges, slipped
        self._able: dict[range, bool] = {}
        self._tried: dict[tuple[int, int], Mistake | None] = {}

    @cached_property
    def slips(self) -> list[Mistake]:
        found = (self._judged(name, self._entries(sheet)) for name, sheet in self._slipped.items())
        return [*filter(None, found)]

    def can_be_in(self, line: range) -> bool:
        if line not in self._able:
            self._able[line] = any(self.within(line, Draw("any")))
        return self._able[line]

    def within(self, line: range, draw: Draw) -> Iterator[Mistake]:
        """In random order, but the family's slips first, and the unlikely errors last."""
        yield from draw.shuffled(each for each in self.slips if each.is_within(line))
        offered = draw.shuffled(
            (place, number, each)
            for place in line
            if self.route.siblings[place][0] == place
            for number, each in enumerate(self._alterations(place))
        )
        for place, number, each in sorted(offered, key=lambda x: x[2].name in UNLIKELY):
            if (place, number) not in self._tried:
                self._tried[place, number] = None
                with suppress(*OFF_DOMAIN):
                    self._tried[place, number] = self._altered(place, each)
            if (found := self._tried[place, number]) and found.is_within(line):
                yield found

    def _alterations(self, place: int) -> Iterator[Alteration]:
        route, entry = self.route, self.route.entries[place]
        yield from wrong_methods(entry.expression)
        if isinstance(entry.expression, Num) and route.siblings[place] == [place]:
            used = {id(leaf): leaf for leaf in leaves_of(entry)}
            known = (x for x in self._leaves if not x.key or route.can_use(x.key[:2], place))
            yield from mix_ups([*used.values()], [x for x in known if id(x) not in used])
            for earlier in route.entries[:place]:
                if isinstance(earlier.result, Num):
                    yield from scale_mix_ups([*used.values()], earlier.result, earlier.expression)

    @cached_property
    def _leaves(self) -> list[Num]:
        return [*{id(x): x for entry in self.route.entries for x in leaves_of(entry)}.values()]

    @cached_property
    def _numbers(self) -> set[float]:
        given = numbers_in(self.route.variant.given)
        return {abs(float(x)) for x in self._leaves if not x.key}.union(map(abs, given))

    def _altered(self, place: int, alteration: Alteration) -> Mistake | None:
        """Siblings may use each other's results, so it is solved again until none changes."""
        route, entries = self.route, [*self.route.entries]
        right = entries[place]
        values: dict[StepKey, Value] = {}
        for _ in range(len(route.siblings[place]) + 1):
            found: dict[StepKey, Value] = {}
            for n in route.siblings[place]:
                entries[n] = replace(entries[n], expression=alteration.of(entries[n].expression))
                pairs = zip(*map(cells_of, (entries[n].result, entries[n].expression)), strict=True)
                found |= {cell.key: wrong.value for cell, wrong in pairs if cell.key}
            if found == values:
                is_usual = all(map(self._ranges.allow, entries, route.entries))
                return self._judged(alteration, entries) if is_usual else None
            if not self._is_far(place, entries[place]) or is_absurd(entries[place], right):
                break
            variant, values = route.variant, found
            entries = self._entries(rerun(variant.family, variant.given, replacements=values))
            if not entries:
                break
        return None

    def _is_far(self, place: int, entry: Calculation) -> bool:
        right = self.route.entries[place].result
        return any(
            abs(float(x) - float(y)) > CLEARLY * tolerance(y.value, y.error, self.route.digits)
            for x, y in zip(cells_of(entry.expression), cells_of(right), strict=True)
        )

    def _entries(self, sheet: Sheet) -> list[Calculation]:
        """Empty, unless the run takes the same steps, and uses no others."""
        route = self.route
        entries = [*filter(None, (route.calculation(sheet, step) for step in route.steps))]
        is_alike = len(entries) == len(route.steps) and all(
            wrong.symbol == right.symbol
            and shape_of(wrong.value) == shape_of(right.value)
            and all(route.can_use(step, place) for step in steps_used(wrong))
            for place, (wrong, right) in enumerate(zip(entries, route.entries, strict=True))
        )
        return entries if is_alike else []

    def _judged(self, cause: str | Alteration, entries: list[Calculation]) -> Mistake | None:
        route = self.route
        if not entries or accepts(route.blank, result := route.result(entries), CLEARLY):
            return None
        printed = route.finished(entries), route.finished(route.entries)
        if route.prints_answer(entries) or not all(map(self._ranges.allow, *printed)):
            return None
        used = route.places_used(entries)
        changed = [n for n in used if _method(entries[n]) != _method(route.entries[n])]
        # Changes to unlike steps would read as two mistakes.
        if not changed or not {*changed} <= {*route.siblings[changed[0]]}:
            return None
        if isinstance(cause, str) and not all(self._has_sources(entries[n]) for n in changed):
            return None
        try:
            shown = as_printed(entries, route.digits)
        except OFF_DOMAIN:  # by rounding
            return None
        # A bare number in place of a calculation would give its line away, so it is left out.
        bare = [n for n in used if bool(shown[n].numbers) != bool(route.equations[n].numbers)]
        if any(shown[n].numbers or route.steps[n] in route.asked for n in bare):
            return None
        used = [n for n in used if n not in bare]
        equations = [each if n in used else None for n, each in enumerate(shown)]
        place = next((n for n in used if equations[n] != route.equations[n]), -1)
        proofs = (n for n in used if self._is_proof(n, entries, bare, n == place))
        return Mistake(cause, equations, result, place, next(proofs, -1))

    def _has_sources(self, entry: Calculation) -> bool:
        """No number comes from nowhere, though a formula may have a 1 or a 2 of its own."""
        return all(
            x.key or abs(float(x)) in self._numbers or (x.value in (1, 2) and not x.symbol)
            for x in leaves_of(entry)
        )

    def _is_proof(
        self, place: int, entries: list[Calculation], bare: list[int], is_first: bool
    ) -> bool:
        route, step, entry = self.route, self.route.steps[place], entries[place]
        if step in route.asked:
            return not accepts(route.blank_of(step), as_json(entry.value), CLEARLY)
        if not is_first or not self._is_far(place, entry):
            return False
        # A factor may be lost within an earlier step that only one of the two workings shows.
        unshared = {*steps_used(route.entries[place])} ^ {*steps_used(entry)}
        for earlier in ((), unshared | {route.steps[n] for n in bare}):
            both = (route.written_out(each, place, earlier) for each in (route.entries, entries))
            if all(map(can_be_made_up_for, *both)):
                return bool(_STANDARD_SYMBOL.search(entry.symbol.tex))
        return True


def _method(entry: Calculation) -> object:
    """All but the earlier results that it uses."""
    cells = [formula_tex(cell) for cell in cells_of(entry.expression)]
    return cells, shape(entry.expression), [leaf.key or leaf.value for leaf in leaves_of(entry)]
