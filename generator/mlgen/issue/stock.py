"""Distinct variants of each family that belong to no paper: for practice and export."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mlgen.bank.exercises import cast_for
from mlgen.bank.family import Family
from mlgen.bank.index import DIFFICULTIES, Bank, Listing
from mlgen.bank.shares import graded_variants, practice_variants
from mlgen.bank.variant import Variant
from mlgen.errors import MlgenError, suggestion
from mlgen.issue.dealer import Dealer, OutOfVariantsError
from mlgen.issue.selection import Selector
from mlgen.issue.tailoring import asked_answers
from mlgen.language import ENGLISH
from mlgen.manifest import read_manifest
from mlgen.papers import Slot


class Stocked(NamedTuple):
    """`path` names the variant's own stream, for any further draws about it."""

    variant: Variant
    cast: dict[str, str]
    path: tuple[str | int, ...]


def stocked_families(
    bank: Bank, topics: Sequence[str], families: Sequence[str], difficulties: Sequence[str] = ()
) -> list[Listing]:
    """Every family named, and every family of the topics, once each."""
    if not topics and not families:
        raise MlgenError("Say what to ask about, with --topics or --families. See `mlgen list`.")
    for typed in difficulties:
        if typed.lower() not in DIFFICULTIES:
            hint = suggestion(typed.lower(), DIFFICULTIES)
            raise MlgenError(f"There is no difficulty '{typed}'.{hint} Use easy, medium or hard.")
    selector = Selector(bank, "", [typed.lower() for typed in difficulties], ())
    if chosen := list(filter(selector.suits, bank.select(topics, families))):
        return chosen
    raise selector.nothing_suits()


@dataclass
class Issued:
    """Digests of what papers hold of one family. Answers depend on the parts that a slot asks."""

    givens: set[str] = field(default_factory=set)
    answers: dict[Slot, set[str]] = field(default_factory=dict)

    def has_answers_of(self, each: Stocked) -> bool:
        return any(asked_answers(each.variant, slot) in held for slot, held in self.answers.items())


def issued_in(folders: Iterable[Path]) -> defaultdict[str, Issued]:
    """By family, all that these assignments have ever issued."""
    issued: defaultdict[str, Issued] = defaultdict(Issued)
    covers = (cover for folder in folders for cover in read_manifest(folder).every_cover())
    for slot, (givens, answers) in (pair for cover in covers for pair in cover.contents()):
        issued[slot.family].givens.add(givens)
        # A quick question has one short answer, which its absence would give away.
        if slot.format != "quick":
            issued[slot.family].answers.setdefault(slot, set()).add(answers)
    return issued


def draw_stock(
    family: Family,
    count: int,
    *stream: str,
    avoid: Collection[str] = (),
    language: str = ENGLISH,
    for_practice: bool = False,
) -> Iterator[Stocked]:
    """Variants with distinct givens, and distinct answers while those last.

    `stream` is the seed, then the use and any name. Asking for more keeps the first ones.
    The language decides only the names in the cast.
    """
    share = practice_variants if for_practice else graded_variants
    dealer = Dealer(family, Slot(family.id), avoid, share=share)
    for index in range(count):
        # A paper's stream has its role in this place, so that no name can make the two agree.
        path: tuple[str | int, ...] = (*stream, "stock", family.id, index)
        try:
            variant = dealer.deal(*path)
        except OutOfVariantsError:
            why = "Most are kept for papers" if for_practice else "Some are kept for practice"
            raise MlgenError(
                f"{family.id} has unused numbers for only {index} of the {count} variants. {why}. "
                f"Ask for fewer --variants{', or avoid fewer assignments' if avoid else ''}."
            ) from None
        yield Stocked(variant, cast_for(family, path, language), path)
