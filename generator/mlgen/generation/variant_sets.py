"""Distinct variants of one family that belong to no paper: for practice and export."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import filterfalse, islice
from typing import NamedTuple

from mlgen.families.family import Family
from mlgen.families.practice_share import graded_variants, practice_variants
from mlgen.families.variant import Variant
from mlgen.model.paper import Fingerprint, Slot
from mlgen.questions.registry import kind_of
from mlgen.questions.single import family_kind
from mlgen.questions.unique_sampler import OutOfVariantsError, Share, UniqueSampler
from mlgen.questions.worked import asked_answers
from mlgen.support.errors import MlgenError

# Further variants to look through for answers that no paper has.
_SPARE = 200


class DrawnVariant(NamedTuple):
    """`path` names the variant's own stream, for any further draws about it."""

    variant: Variant
    path: tuple[str | int, ...]


class Wanted(NamedTuple):
    """`stream` is the seed, then the use and any name."""

    variants: int
    stream: tuple[str, ...]
    language: str
    for_practice: bool


@dataclass
class Issued:
    """Digests of what papers hold of one family. Answers are by the parts left out."""

    givens: set[str] = field(default_factory=set)
    answers: dict[tuple[str, ...], set[str]] = field(default_factory=dict)

    def note(self, slot: Slot, fingerprint: Fingerprint) -> None:
        self.givens.add(fingerprint[0])
        # A one-line question has one short answer, which its absence would give away.
        if not kind_of(slot).is_one_line:
            self.answers.setdefault(slot.omit, set()).add(fingerprint[1])

    def has_answers_of(self, each: DrawnVariant) -> bool:
        return any(asked_answers(each.variant, omit) in held for omit, held in self.answers.items())


def wanted_variants(
    family: Family,
    wanted: Wanted,
    issued: Issued,
    allow_fewer: bool = False,
    slot: Slot | None = None,
) -> list[DrawnVariant]:
    """Clear of issued givens. For practice, clear of issued answers too while others last."""
    count, stream = wanted.variants, wanted.stream
    draw = partial(
        draw_variant_set, family, avoid=issued.givens, for_practice=wanted.for_practice, slot=slot
    )
    drawn = list(draw(count, *stream, allow_fewer=allow_fewer))
    if not wanted.for_practice:
        return drawn
    fresh = list(filterfalse(issued.has_answers_of, drawn))
    if len(fresh) < len(drawn) == count:
        more = islice(draw(count + _SPARE, *stream, allow_fewer=True), count, None)
        fresh.extend(islice(filterfalse(issued.has_answers_of, more), count - len(fresh)))
    return [*fresh, *filter(issued.has_answers_of, drawn)][:count]


def draw_variant_set(
    family: Family,
    count: int,
    *stream: str,
    avoid: Collection[str] = (),
    for_practice: bool = False,
    allow_fewer: bool = False,
    slot: Slot | None = None,
) -> Iterator[DrawnVariant]:
    """Variants with distinct givens, and distinct answers while those last.

    `stream` is the seed, then the use and any name. Asking for more keeps the first ones.
    """
    share: Share = practice_variants if for_practice else graded_variants
    share = family_kind(slot).askable(share, slot) if slot else share
    sampler = UniqueSampler(family, asked_answers, avoid, share=share)
    for index in range(count):
        # A paper's stream has its role in this place, so that no name can make the two agree.
        path: tuple[str | int, ...] = (*stream, "stock", family.id, index)
        try:
            variant = sampler.sample(*path)
        except OutOfVariantsError:
            if allow_fewer:
                return
            why = "Most are kept for papers" if for_practice else "Some are kept for practice"
            raise MlgenError(
                f"{family.id} has unused numbers for only {index} of the {count} variants. {why}. "
                f"Ask for fewer --variants{', or avoid fewer assignments' if avoid else ''}."
            ) from None
        yield DrawnVariant(variant, path)
