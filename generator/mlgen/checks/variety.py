"""What only many variants show: one layout for all, outcomes that vary, and enough of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain

import msgspec

from mlgen.families.answers import as_json, step_name
from mlgen.families.error_locations import likeliest_place
from mlgen.families.family import Family
from mlgen.families.variant import Variant, identity
from mlgen.generation.variant_sets import draw_variant_set
from mlgen.model.acceptance import flat, shape_of
from mlgen.model.exercise import Blank, Json
from mlgen.questions.unique_sampler import OutOfVariantsError, UniqueSampler
from mlgen.questions.worked import asked_answers
from mlgen.support.errors import MlgenError

CLASS_SIZE = 1000
LEAST_ANSWER_LISTS = 100
PAGE_SIZE = 20
# For the quick step. The boxes of the whole exercise are held to less, as free marks.
_COMMONEST_SHARE = 0.8
# With fewer variants than this, shares are mostly noise.
_ENOUGH_TO_JUDGE = 100


@lru_cache(maxsize=1)
def simulated_class(family: Family) -> list[Variant]:
    """The same variants on every run; fewer than a class only if the family has no more."""
    sampler, variants = UniqueSampler(family, asked_answers), []
    with suppress(OutOfVariantsError):
        for student in range(CLASS_SIZE):
            variants.append(sampler.sample("check", student))  # noqa: PERF401
    return variants


class VarietyCount:
    """Tallies the variants of one family."""

    def __init__(self, family: Family) -> None:
        self._family = family
        self._size = 0
        self._layouts: set[bytes] = set()
        self._points: set[float] = set()
        self._answers: defaultdict[tuple[str, int, str], Counter[bytes]] = defaultdict(Counter)
        self._has_shown: dict[str, bool] = {}
        # Of one simulated class.
        self.givens: set[str] = set()
        self.answer_lists: set[str] = set()

    def add(self, variant: Variant) -> None:
        self._size += 1
        parts = list(zip(variant.sheet.questions, variant.blanks, strict=True))
        self._points.add(sum(question.points for question, _ in parts))
        layout = [(each.name, each.points, [*map(_form, blanks)]) for each, blanks in parts]
        self._layouts.add(identity(layout))
        for question, blanks in parts:
            for index, (answer, blank) in enumerate(zip(question.answers, blanks, strict=True)):
                self._answers[question.name, index, step_name(answer)][identity(blank.answer)] += 1
        if self._family.metadata.quick_step:
            quick = variant.quick_entry
            self._answers["quick", 0, quick.name][identity(as_json(quick.value))] += 1
        for name in variant.sheet.slips:
            if not self._has_shown.get(name):  # working out the slips is slow
                self._has_shown[name] = any(slip.name == name for slip in chain(*variant.slips))

    def add_class(self, variants: Sequence[Variant]) -> None:
        for variant in variants:
            self.add(variant)
            self.givens.add(variant.given_key)
            self.answer_lists.add(asked_answers(variant))

    @property
    def can_judge_boxes(self) -> bool:
        """Whether the class is large enough, with the same boxes for all, for shares to be told."""
        return len(self.givens) >= _ENOUGH_TO_JUDGE and len(self._layouts) == 1

    def spread(self) -> Iterator[str]:
        for (part, _, step), answers in self._answers.items():
            if part != "quick":
                yield f"{step}: {_spread(answers)}"

    def points_faults(self) -> Iterator[str]:
        stated = self._family.metadata.points
        if wrong := self._points - {stated}:
            place = likeliest_place("points =", [self._family.folder / "family.toml"])
            yield (
                f"{place}: the parts add up to {max(wrong):g}, not family.toml's {stated}; "
                "change it, or look for a missing work.ask"
            )

    def faults(self) -> Iterator[str]:
        metadata, givens, lists = self._family.metadata, len(self.givens), len(self.answer_lists)
        if givens < CLASS_SIZE:
            yield (
                f"only {givens} distinct variants were found for papers, not {CLASS_SIZE}; "
                "widen the draws, of which about a tenth is kept for practice"
            )
        if lists < LEAST_ANSWER_LISTS:
            yield f"only {lists} distinct lists of answers were found, not {LEAST_ANSWER_LISTS}"
        if len(self._layouts) > 1:
            one, other, *_ = sorted(self._layouts)
            yield f"variants differ in their parts, points or blanks: {one!r} and {other!r}"
        if self._size < _ENOUGH_TO_JUDGE:
            return
        for (part, _, step), answers in self._answers.items():
            answer, times = answers.most_common(1)[0]
            is_quick = part == "quick" and step not in metadata.constant_answers
            if is_quick and times > _COMMONEST_SHARE * self._size:
                yield f"'{step}' in '{part}' is {answer.decode()} {times} times in {self._size}"
        for name, has_shown in self._has_shown.items():
            if not has_shown:
                yield f"the slip '{name}' never shows"


def spread_of(answers: Iterable[Json]) -> str:
    return _spread(Counter(map(identity, answers)))


def _spread(answers: Counter[bytes]) -> str:
    values = [(msgspec.json.decode(answer), times) for answer, times in answers.most_common()]
    if isinstance(values[0][0], str | bool):
        words = {True: "yes", False: "no"}
        return ", ".join(f"{words.get(each, each)} {n / answers.total():.0%}" for each, n in values)
    cells = sorted(cell for value, times in values for cell in flat(value) * times)
    low, middle, high = cells[0], cells[len(cells) // 2], cells[-1]
    return f"{len(values)} values, from {low:.4g} to {high:.4g}, median {middle:.4g}"


def _form(blank: Blank) -> object:
    return "choice" if blank.kind == "choice" else shape_of(blank.answer)


def practice_faults(family: Family) -> Iterator[str]:
    try:
        if family.metadata.practice != "none":
            list(draw_variant_set(family, PAGE_SIZE, "check", for_practice=True))
    except MlgenError:
        yield (
            f"a practice page cannot get {PAGE_SIZE} variants; widen the draws or, if they differ "
            'only in order or labels, put practice = "givens" in family.toml'
        )
