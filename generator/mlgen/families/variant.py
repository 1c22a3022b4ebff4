"""A variant: one set of givens, solved, with its tolerances and slips. It has no words yet."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from itertools import count

import msgspec

from mlgen.families.answers import answers_of, rounded_json, unworded_blanks
from mlgen.families.error_locations import likeliest_place, locating_errors
from mlgen.families.family import Family
from mlgen.model.acceptance import accepts, flat
from mlgen.model.exercise import Blank, Json
from mlgen.solver.draws import Draw, Redraw
from mlgen.solver.expression import Num, comparisons
from mlgen.solver.givens import Givens, givens_to_json
from mlgen.solver.numbers import Value
from mlgen.solver.rounding import USUAL_DIGITS, could_flip
from mlgen.solver.sheet_entries import Calculation, Decision, SolvedPart
from mlgen.solver.work import LastPartDone, Replacements, Sheet, Work
from mlgen.support.errors import FamilyError, GivenError

MOST_REDRAWS = 500
# A kind of givens counts as absent after this many draws in a row of another kind.
MOST_MISSES = 1000
_CLOSE_CALL = "rounding could flip a comparison"
_NO_MAIN_SLIP = "the solver never reached the main slip"
# A slip this many tolerances from the answer stays wrong after the student's own rounding.
_CLEAR_OF_ANSWER = 2.5
# Past this share of the answer, a tolerance would pass wrong work.
_LOOSEST_TOLERANCE = 0.1
# What a solver may raise when a slip or a student's value takes it off its domain.
OFF_DOMAIN = (ArithmeticError, ValueError, LookupError, StopIteration)


@dataclass(frozen=True)
class SlipOutcome:
    name: str
    question: SolvedPart
    answers: list[Json]
    inherited: bool
    # Later slips that give the same answers, so that the key must name them too.
    twins: tuple[str, ...] = ()


@dataclass(frozen=True)
class Variant:
    family: Family
    given: Givens
    story: str
    sheet: Sheet
    # One list for each part.
    blanks: list[list[Blank]]
    # The same working, for a student who carries only as many figures as most parts need.
    usual_sheet: Sheet

    @cached_property
    def slips(self) -> list[list[SlipOutcome]]:
        """For each part, the slips that show in it. The main slip has the first claim."""
        outcomes = [list(part) for part in self.main_slip]
        for name in self.sheet.slips:
            if name != self.family.metadata.main_slip:
                self._add_slip(name, outcomes)
        return outcomes

    @cached_property
    def main_slip(self) -> list[list[SlipOutcome]]:
        outcomes: list[list[SlipOutcome]] = [[] for _ in self.blanks]
        self._add_slip(self.family.metadata.main_slip, outcomes)
        return outcomes

    @property
    def quick_entry(self) -> Calculation | Decision:
        name, _, use = self.family.metadata.quick_step.partition(".")
        try:
            return self.sheet.steps[name][int(use or 1) - 1]
        except (LookupError, ValueError):
            place = likeliest_place("quick_step =", [self.family.folder / "family.toml"])
            steps = ", ".join(self.sheet.steps)
            raise FamilyError(f"{place}: quick_step must be one of {steps}.") from None

    @cached_property
    def given_key(self) -> str:
        return digest(givens_to_json(self.given, self.family.metadata.later_givens))

    def hides(self, slip: str) -> bool:
        """Whether the slip can be made, and costs nothing in the first part that it changes."""
        if slip not in self.sheet.slips:
            return False
        blanks = {
            part.name: each for part, each in zip(self.sheet.questions, self.blanks, strict=True)
        }
        for question in self.slipped(slip):
            answers, right = answers_of(question), blanks.get(question.name, [])
            if answers != [blank.answer for blank in right]:
                return not self._is_wrong(question, right, False)
        return True

    def slipped(self, slip: str) -> list[SolvedPart]:
        if slip not in self._reruns:
            self._reruns[slip] = rerun(self.family, self.given, slip=slip).questions
        return self._reruns[slip]

    @cached_property
    def _reruns(self) -> dict[str, list[SolvedPart]]:
        return {}

    def _is_wrong(self, slipped: SolvedPart, blanks: list[Blank], inherited: bool) -> bool:
        """Whether its answers can be told from the right ones, by more than an inherited choice."""
        if len(slipped.answers) != len(blanks):
            return False
        wrong = _differing(blanks, answers_of(slipped))
        if not any(blank.kind != "choice" or not inherited for blank in wrong):
            return False
        # Just past a power of ten, a slip is written more coarsely than the answer: 1.004 as 1.00.
        digits = self.family.metadata.precision_of(slipped.name) - 1
        written = (rounded_json(answer.value, digits) for answer in slipped.answers)
        return not all(map(accepts, blanks, written))

    def _add_slip(self, name: str, outcomes: list[list[SlipOutcome]]) -> None:
        places = {question.name: index for index, question in enumerate(self.sheet.questions)}
        seen = False
        for question in self.slipped(name):
            index, answers = places.get(question.name), answers_of(question)
            if index is None or not self._is_wrong(question, self.blanks[index], seen):
                continue
            known = outcomes[index]
            accepted = [[*map(_as_if_right, self.blanks[index], each.answers)] for each in known]
            if all(_differing(blanks, answers) for blanks in accepted):
                known.append(SlipOutcome(name, question, answers, seen))
                seen = True
            elif not seen:
                for place, blanks in enumerate(accepted):
                    if all(map(accepts, blanks, answers)):
                        known[place] = replace(known[place], twins=(*known[place].twins, name))


def identity(value: Json) -> bytes:
    """Equal for equal givens or answers, whether fresh or read from a manifest."""
    return msgspec.json.encode(value, order="sorted")


def digest(value: Json) -> str:
    return sha256(identity(value)).hexdigest()[:16]


def solve_variant(family: Family, given: Givens, story: str = "") -> Variant:
    """Solve any valid givens, however poor an exercise they make."""
    metadata = family.metadata
    sheet = usual = _solved_sheet(family, given, metadata.precision)
    if metadata.precise_parts:
        usual = _solved_sheet(family, given, USUAL_DIGITS)
        sheet.objections += [reason for reason in usual.objections if reason == _CLOSE_CALL]
    blanks = []
    for index, question in enumerate(sheet.questions):
        digits = metadata.precision_of(question.name)
        carried = sheet if digits == metadata.precision else usual
        blanks.append(unworded_blanks(carried.questions[index], carried, digits))
        if any(map(_is_loose, blanks[-1])):
            sheet.objections.append(f"rounding blurs the answer to '{question.name}'")
    return Variant(family, given, story or metadata.stories[0], sheet, blanks, usual)


def _solved_sheet(family: Family, given: Givens, digits: int) -> Sheet:
    sheet, compared = Sheet(), list[tuple[Num, Num]]()
    token = comparisons.set(compared)
    try:
        family.solve(given, Work(sheet, digits))
    finally:
        comparisons.reset(token)
    if any(could_flip(left, right, digits) for left, right in compared):
        sheet.objections.append(_CLOSE_CALL)
    return sheet


def draw_variants(
    family: Family,
    *path: str | int,
    redraws: Counter[str] | None = None,
    wanted: Callable[[Givens], bool] = lambda _: True,
) -> Iterator[Variant]:
    """The variants of one stream. `redraws` tallies why draws were turned down.

    Givens that are not `wanted` are passed over unsolved. Only a long run of them ends the stream.
    """
    misses = 0
    for number in count():
        story = Draw(*path, family.id, number, "story").choice(family.metadata.stories)
        reasons: Counter[str] = Counter()
        for attempt in range(MOST_REDRAWS):
            with locating_errors(family.folder):
                try:
                    given = _drawn(family, Draw(*path, family.id, number, attempt, story=story))
                    variant = _fair_variant(family, given, story) if wanted(given) else None
                    break
                except Redraw as reason:
                    reasons[str(reason)] += 1
        else:
            commonest = reasons.most_common(1)[0][0]
            if commonest == _NO_MAIN_SLIP:
                place = likeliest_place("main_slip =", [family.folder / "family.toml"])
                raise FamilyError(f"{place}: main_slip must name a work.slip() of family.py.")
            for_story = f" for the story '{story}'" if story else ""
            raise FamilyError(
                f"{family.place_of(family.draw)}: {MOST_REDRAWS} draws in a row were turned down"
                f"{for_story}, most often because {commonest}."
            )
        if redraws is not None:
            redraws.update(reasons)
        misses = 0 if variant else misses + 1
        if variant:
            yield variant
        elif misses == MOST_MISSES:
            return


def rerun(
    family: Family,
    given: Givens,
    *,
    slip: str | None = None,
    replacements: Replacements | None = None,
    carry: Callable[[Num], Value] | None = None,
    last_part: str | None = None,
) -> Sheet:
    """The sheet that a student reaches with a slip, with their own values, or with rounding."""
    sheet = Sheet(last_part)
    with locating_errors(family.folder), suppress(LastPartDone, *OFF_DOMAIN):
        family.solve(given, Work(sheet, family.metadata.precision, slip, replacements, carry))
    return sheet


def _drawn(family: Family, draw: Draw) -> Givens:
    try:
        # Through JSON, so that the manifest's givens solve to the very same answers.
        return family.read_givens(givens_to_json(family.draw(draw), family.unworded_givens))
    except GivenError as error:
        place = family.place_of(family.draw)
        raise FamilyError(f"{place}: it drew givens that it refuses: {error}") from None


def _fair_variant(family: Family, given: Givens, story: str) -> Variant:
    variant = solve_variant(family, given, story)
    if variant.sheet.objections:
        raise Redraw(variant.sheet.objections[0])
    if family.metadata.main_slip and not any(variant.main_slip):
        if variant.sheet.slips and family.metadata.main_slip not in variant.sheet.slips:
            raise Redraw(_NO_MAIN_SLIP)
        raise Redraw("the main slip gives the right answers")
    if hidden := next(filter(variant.hides, family.metadata.must_show), None):
        raise Redraw(f"the slip '{hidden}' would be marked right")
    return variant


def _is_loose(blank: Blank) -> bool:
    if blank.kind == "choice":
        return False
    size = max(map(abs, flat(blank.answer)))
    return bool(max(flat(blank.tolerance)) > _LOOSEST_TOLERANCE * (size or 0.1))


def _as_if_right(blank: Blank, answer: Json) -> Blank:
    """The blank as if a slip's value were right. A larger value is written more coarsely."""
    width = blank.tolerance
    if blank.kind == "number" and blank.answer and not isinstance(answer, str | list):
        width *= max(abs(answer / blank.answer), 1)
    return msgspec.structs.replace(blank, answer=answer, tolerance=width, bounds=None)


def _differing(blanks: list[Blank], answers: list[Json]) -> list[Blank]:
    pairs = zip(blanks, answers, strict=True)
    return [blank for blank, answer in pairs if not accepts(blank, answer, _CLEAR_OF_ANSWER)]
