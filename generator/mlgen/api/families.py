"""Listing the families, and drawing or solving one exercise."""

from collections.abc import Mapping
from dataclasses import dataclass

from mlgen.families.bank import announced, open_bank
from mlgen.languages import load_language
from mlgen.model.exercise import Exercise
from mlgen.model.paper import Slot
from mlgen.planning.plan import AnyNames, Conclude, difficulties, names
from mlgen.questions.registry import OWN, formats_of, refuse_lacking_format
from mlgen.support.errors import MlgenError
from mlgen.support.files import Place, Places, as_paths


@dataclass(frozen=True)
class FamilySummary:
    id: str
    title: str
    topics: tuple[str, ...]
    difficulty: str
    minutes: int
    points: int
    formats: tuple[str, ...]


@dataclass(frozen=True)
class PoolSummary:
    id: str
    title: str
    topics: tuple[str, ...]
    statements: int
    prompts: int


def list_families(
    topics: AnyNames = (),
    families: AnyNames = (),
    difficulty: AnyNames = (),
    *,
    lang: str | None = None,
    bank: Places = (),
) -> list[FamilySummary]:
    """The named families and those of the topics; with neither, all."""
    levels = difficulties(difficulty)
    return [
        FamilySummary(
            each.id,
            each.title(load_language(lang).code),
            each.topics,
            each.metadata.difficulty,
            each.metadata.minutes,
            each.metadata.points,
            formats_of(each),
        )
        for each in announced(open_bank(as_paths(bank))).select(names(topics), names(families))
        if each.metadata.difficulty in levels
    ]


def list_pools(topics: AnyNames = (), bank: Places = ()) -> list[PoolSummary]:
    from mlgen.questions.pools import pools_in

    return [
        PoolSummary(each.id, each.title, each.topics, len(each.statements), len(each.prompts))
        for each in pools_in(announced(open_bank(as_paths(bank))), names(topics))
    ]


def draw_exercise(
    family: Place,
    seed: int | str,
    *,
    format: str | None = None,
    conclude: Conclude | None = None,
    lang: str | None = None,
    bank: Places = (),
) -> Exercise:
    """Of a family or a question file. The same seed gives the same exercise within a release."""
    from mlgen.families.family import load_family
    from mlgen.planning.conclusions import concluding
    from mlgen.planning.typed_questions import open_question, question_named
    from mlgen.questions.own.variants import seeded_question
    from mlgen.questions.single import shown_exercise

    opened = open_bank(as_paths(bank))
    if question := question_named(family := str(family), bank):
        if format not in (None, "worked"):
            raise MlgenError(f"{family} is asked as it is written. Leave out --format.")
        concluding(Slot(family, format=OWN), conclude, opened, is_named=True)
        return seeded_question(open_question(question).family, str(seed))
    listing = announced(opened).find(family)
    refuse_lacking_format(listing, format)
    slot = concluding(Slot(listing.id, format=format or "worked"), conclude, opened, is_named=True)
    return shown_exercise(load_family(listing), str(seed), slot, load_language(lang).code)


def solve_exercise(
    family: str, given: Mapping[str, object], *, lang: str | None = None, bank: Places = ()
) -> Exercise:
    """The exercise worked with your own numbers. A float stands for the decimal that it prints."""
    from mlgen.families.family import load_family
    from mlgen.families.single_exercise import solved_exercise

    listing = announced(open_bank(as_paths(bank))).find(family)
    if listing.is_question_file:
        raise MlgenError(f"{listing.id} draws its own numbers. Use mlgen show.")
    if listing.metadata.has_data:
        raise MlgenError(f"{listing.id} draws its own data set. Use mlgen show.")
    return solved_exercise(load_family(listing), given, load_language(lang).code)
