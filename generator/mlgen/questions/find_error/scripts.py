"""A classmate's script: a route cut into lines, any of which is as likely to be the wrong one."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations, groupby, islice, pairwise, takewhile
from operator import itemgetter
from typing import NamedTuple

import msgspec

from mlgen.families.family import Family, load_family
from mlgen.families.variant import Variant, draw_variants, identity, solve_variant
from mlgen.model.acceptance import shape_of
from mlgen.model.exercise import Line
from mlgen.questions.find_error.mistakes import (
    Mistake,
    Mistakes,
    slipped_sheets,
)
from mlgen.questions.find_error.route import Route, StepId, asked_steps, steps_used
from mlgen.questions.find_error.standing_out import stands_out
from mlgen.questions.find_error.usual_ranges import UsualRanges
from mlgen.solver.draws import Draw
from mlgen.solver.givens import givens_to_json
from mlgen.solver.work import Sheet

NO_ERROR_SHARE = 0.2
# With four lines, "no error" is right exactly as often as any line.
_LINE_COUNTS = (4, 3)
_MOST_STEPS, _MOST_CHARACTERS = 20, 1300
# Variants from which a family's ranges are learnt, and those on which each target is tried.
_SAMPLES, _TRIALS = 8, 4
_CUTS_TRIED = 4
# A variant, and its sheet with each slip.
Trial = tuple[Variant, dict[str, Sheet]]


class Outline(NamedTuple):
    """What all of a family's scripts share."""

    targets: tuple[StepId, ...]
    line_count: int
    ranges: UsualRanges


class Script(NamedTuple):
    route: Route
    # The places of each line's steps.
    lines: list[range]
    mistake: Mistake | None

    @property
    def equations(self) -> list[Line]:
        return (self.mistake or self.route).equations

    @property
    def wrong_line(self) -> int:
        """Counted from 1; 0 if there is no error."""
        found = (n for n, x in enumerate(self.lines, 1) if self.mistake and self.mistake.place in x)
        return next(found, 0)


def script_for(variant: Variant, omitted: tuple[str, ...]) -> Script | None:
    """It follows from the givens alone, so it is the same in any words, and when solved again."""
    given = identity(givens_to_json(variant.given))
    return _script_of_givens(load_family(variant.family.listing), given, omitted)


@cache
def outline_of(family: Family, omitted: tuple[str, ...]) -> Outline | None:
    """One answer if any will do, and else all the numbers that one part asks for."""
    samples = [*islice(draw_variants(family, "find-error"), _SAMPLES)]
    trials = [(each, slipped_sheets(each)) for each in samples[:_TRIALS]]
    ranges, asked = UsualRanges(samples), [*asked_steps(samples[0], omitted)]
    numbers = (each for each in asked if not shape_of(samples[0].blanks[each[1]][each[2]].answer))
    parts = [tuple(step for step, _, _ in run) for _, run in groupby(numbers, itemgetter(1))]
    for offered in [(step,) for step, _, _ in asked], [each for each in parts if each[1:]]:
        ranked = (x for targets in offered for x in _outlines(targets, ranges, trials, omitted))
        for _, outline in sorted(ranked, key=itemgetter(0), reverse=True):
            failures = (x for x, slipped in trials if not _script(x, outline, omitted, slipped))
            if len([*islice(failures, 2)]) < 2:
                return outline
    return None


def _outlines(
    targets: tuple[StepId, ...],
    ranges: UsualRanges,
    trials: Sequence[Trial],
    omitted: tuple[str, ...],
) -> Iterator[tuple[tuple[int, ...], Outline]]:
    """Each with its merit: above all, how many of its lines can hold a slip of the family's."""
    routes = [(Route(variant, targets, omitted), slipped) for variant, slipped in trials]
    slips = [(x, Mistakes(x, ranges, slipped).slips) for x, slipped in routes if _suits(x)]
    for count in _LINE_COUNTS:
        best = [(x, found, cut) for x, found in slips for cut in _cuts(x, count, found)[:1]]
        if len(best) >= _TRIALS - 1:
            held = sum(_lines_with_slips(lines, found) for _, found, lines in best)
            asked = sum(_lines_with_answers(lines, route) for route, _, lines in best)
            merit = held, asked, count, sum(len(found) for _, found, _ in best)
            yield merit, Outline(targets, count, ranges)


@lru_cache(maxsize=64)
def _script_of_givens(family: Family, given: bytes, omitted: tuple[str, ...]) -> Script | None:
    variant = solve_variant(family, family.read_givens(msgspec.json.decode(given)))
    outline = outline_of(family, omitted)
    return outline and _script(variant, outline, omitted, slipped_sheets(variant))


def _script(
    variant: Variant, outline: Outline, omitted: tuple[str, ...], slipped: dict[str, Sheet]
) -> Script | None:
    route = Route(variant, outline.targets, omitted)
    if not _suits(route):
        return None
    mistakes, draw = Mistakes(route, outline.ranges, slipped), Draw(variant.given_key, "find-error")
    is_right, wrong = draw.chance(NO_ERROR_SHARE), draw.integer(0, outline.line_count - 1)
    for lines in _cuts(route, outline.line_count, mistakes.slips)[:_CUTS_TRIED]:
        # Every line must be able to go wrong, or the numbers would tell which does.
        found = [*takewhile(bool, _hidden_mistakes(route, lines, mistakes, draw))]
        if len(found) == len(lines):
            return Script(route, lines, None if is_right else found[wrong])
    return None


def _hidden_mistakes(
    route: Route, lines: list[range], mistakes: Mistakes, draw: Draw
) -> Iterator[Mistake | None]:
    """For each line, one that does not make it stand out."""
    right = route.written(route.equations, lines)
    for number, line in enumerate(lines, 1):
        offered = ((x, route.written(x.equations, lines)) for x in mistakes.within(line, draw))
        yield next((x for x, wrong in offered if not stands_out(number, wrong, right)), None)


def _suits(route: Route) -> bool:
    if not _LINE_COUNTS[-1] <= len(route.steps) <= _MOST_STEPS:
        return False
    for step, entry, each in zip(route.steps, route.entries, route.equations, strict=True):
        uses_target = any(used in route.targets for used in steps_used(entry))
        if uses_target or not each.symbol or (step in route.targets and not each.numbers):
            return False
    length = sum(len(each.numbers + each.result) for each in route.equations)
    return length <= _MOST_CHARACTERS and not route.prints_answer(route.entries)


def _cuts(route: Route, count: int, slips: Sequence[Mistake]) -> list[list[range]]:
    """Ways to cut the route into so many lines, best first. No line runs into another part."""
    steps, places = route.steps, range(1, len(route.steps))
    fixed = [n for n in places if route.parts[n] != route.parts[n - 1]]
    in_series = {n for n in places if steps[n][0] == steps[n - 1][0]}
    free = [n for n in places if n not in fixed]
    between = [n for n in free if n not in in_series or steps[n - 1] in route.asked]
    if (more := count - 1 - len(fixed)) < 0:
        return []

    def ways() -> Iterator[list[range]]:
        for chosen in combinations(between if len(between) >= more else free, more):
            yield [range(*ends) for ends in pairwise(sorted([0, *fixed, *chosen, len(steps)]))]

    def cost(lines: list[range]) -> tuple[int, int, int, int]:
        split = sum(line.start in in_series for line in lines)
        asked = _lines_with_answers(lines, route)
        return -_lines_with_slips(lines, slips), split, -asked, max(map(len, lines))

    return sorted(ways(), key=cost)


def _lines_with_slips(lines: list[range], slips: Sequence[Mistake]) -> int:
    return sum(any(slip.is_within(line) for slip in slips) for line in lines)


def _lines_with_answers(lines: list[range], route: Route) -> int:
    return sum(route.steps[line[-1]] in route.asked for line in lines)
