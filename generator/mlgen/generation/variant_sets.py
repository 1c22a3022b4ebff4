"""Distinct variants of each family that belong to no paper: for practice and export."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mlgen.families.bank import Bank
from mlgen.families.family import Family
from mlgen.families.listing import Listing
from mlgen.families.practice_share import graded_variants, practice_variants
from mlgen.families.variant import Variant
from mlgen.model.manifest import Manifest
from mlgen.planning.plan import difficulties
from mlgen.planning.selection import Selector
from mlgen.questions.registry import kind_of
from mlgen.questions.unique_sampler import OutOfVariantsError, UniqueSampler
from mlgen.questions.worked import asked_answers
from mlgen.support.errors import MlgenError


class DrawnVariant(NamedTuple):
    """`path` names the variant's own stream, for any further draws about it."""

    variant: Variant
    path: tuple[str | int, ...]


def chosen_families(
    bank: Bank, topics: Sequence[str], families: Sequence[str], levels: Sequence[str] = ()
) -> list[Listing]:
    """Every family named, and every family of the topics, once each."""
    if not topics and not families:
        raise MlgenError("Say what to ask about, with --topics or --families. See `mlgen list`.")
    selector = Selector(bank, "", difficulties(levels))
    if chosen := list(filter(selector.suits, bank.select(topics, families))):
        return chosen
    raise selector.nothing_suits()


@dataclass
class Issued:
    """Digests of what papers hold of one family. Answers are by the parts left out."""

    givens: set[str] = field(default_factory=set)
    answers: dict[tuple[str, ...], set[str]] = field(default_factory=dict)

    def has_answers_of(self, each: DrawnVariant) -> bool:
        return any(asked_answers(each.variant, omit) in held for omit, held in self.answers.items())


def issued_in(manifests: Iterable[Manifest]) -> defaultdict[str, Issued]:
    """By family, all that these assignments have ever issued."""
    issued: defaultdict[str, Issued] = defaultdict(Issued)
    headers = (header for manifest in manifests for header in manifest.paper_headers())
    for slot, (givens, answers) in (pair for header in headers for pair in header.contents()):
        issued[slot.family].givens.add(givens)
        # A one-line question has one short answer, which its absence would give away.
        if not kind_of(slot).is_one_line:
            issued[slot.family].answers.setdefault(slot.omit, set()).add(answers)
    return issued


def draw_variant_set(
    family: Family,
    count: int,
    *stream: str,
    avoid: Collection[str] = (),
    for_practice: bool = False,
) -> Iterator[DrawnVariant]:
    """Variants with distinct givens, and distinct answers while those last.

    `stream` is the seed, then the use and any name. Asking for more keeps the first ones.
    """
    share = practice_variants if for_practice else graded_variants
    sampler = UniqueSampler(family, asked_answers, avoid, share=share)
    for index in range(count):
        # A paper's stream has its role in this place, so that no name can make the two agree.
        path: tuple[str | int, ...] = (*stream, "stock", family.id, index)
        try:
            variant = sampler.sample(*path)
        except OutOfVariantsError:
            why = "Most are kept for papers" if for_practice else "Some are kept for practice"
            raise MlgenError(
                f"{family.id} has unused numbers for only {index} of the {count} variants. {why}. "
                f"Ask for fewer --variants{', or avoid fewer assignments' if avoid else ''}."
            ) from None
        yield DrawnVariant(variant, path)
