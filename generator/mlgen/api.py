"""The public functions about single families. `mlgen` exports them."""

from collections.abc import Mapping
from dataclasses import dataclass

from mlgen.bank.index import DIFFICULTIES, built_in_bank
from mlgen.errors import MlgenError
from mlgen.issue.plan import Names, names
from mlgen.records import Exercise


@dataclass(frozen=True)
class FamilySummary:
    id: str
    title: str
    topics: tuple[str, ...]
    difficulty: str
    minutes: int
    points: int


def list_families(
    topics: Names = (), families: Names = (), difficulty: Names = ()
) -> list[FamilySummary]:
    """The named families and those of the topics; with neither, all."""
    levels = [level.lower() for level in names(difficulty)] or DIFFICULTIES
    if unknown := sorted(set(levels) - set(DIFFICULTIES)):
        raise MlgenError(f"There is no difficulty '{unknown[0]}'. Use easy, medium or hard.")
    return [
        FamilySummary(
            each.id,
            each.title,
            each.topics,
            each.facts.difficulty,
            each.facts.minutes,
            each.facts.points,
        )
        for each in built_in_bank().select(names(topics), names(families))
        if each.facts.difficulty in levels
    ]


def draw_exercise(family: str, seed: int | str) -> Exercise:
    """One worked exercise. The same seed gives the same exercise within a release."""
    from mlgen.bank.exercises import seeded_exercise
    from mlgen.bank.family import load_family

    return seeded_exercise(load_family(built_in_bank().find(family)), str(seed))


def solve_exercise(family: str, given: Mapping[str, object]) -> Exercise:
    """The exercise worked with your own numbers. A float stands for the decimal that it prints."""
    from mlgen.bank.exercises import solved_exercise
    from mlgen.bank.family import load_family

    return solved_exercise(load_family(built_in_bank().find(family)), given)
