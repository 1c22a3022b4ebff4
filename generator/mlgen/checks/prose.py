"""Runs the checks on what a family's words say: its examples, branches, claims and conditions."""

from collections.abc import Iterator, Sequence
from itertools import product

from mlgen.checks.branches import Branches
from mlgen.checks.claims import claim_faults
from mlgen.checks.conditions import condition_faults
from mlgen.checks.examples import checked_examples
from mlgen.checks.typography import placed_typography_faults
from mlgen.families.exercise_builder import Composer
from mlgen.families.family import Family
from mlgen.families.story_names import draw_story_names
from mlgen.families.variant import Variant
from mlgen.languages import ENGLISH


def prose_faults(
    family: Family, drawn: Sequence[Variant], notes: list[str]
) -> Iterator[tuple[str, str]]:
    """The check's name and its complaint.

    A rewording may have copied a branch or claim from an older wording, so it gets `notes` instead.
    """
    examples, english = checked_examples(family), family.listing.wording_path(ENGLISH)
    yield from (("examples", fault) for fault in examples.faults)
    unreached, firsts = _reach_branches(family, drawn, examples.variants)
    # A rare branch may be in none of the variants that are checked in full.
    for variant, language in product(firsts, family.listing.wordings):
        composer = Composer(variant, draw_story_names("check", language=language), language)
        exercises = composer.every_form()
        yield from (("typography", text) for text in placed_typography_faults(family, *exercises))
    for check, faults in (
        ("branches", unreached),
        ("claims", claim_faults(english)),
        ("conditions", condition_faults(english)),
    ):
        if family.listing.rewording:
            notes += faults
        else:
            yield from ((check, fault) for fault in faults)


def _reach_branches(
    family: Family, drawn: Sequence[Variant], examples: Sequence[Variant]
) -> tuple[list[str], list[Variant]]:
    """What is never reached, and the drawn variants that reach the rest.

    A translation shares most of the English's branches, so it waits until those are all reached.
    """
    firsts: list[Variant] = []
    for language in sorted(family.listing.wordings, key=lambda code: code != ENGLISH):
        branches = Branches(family.listing.wording_path(language))
        branches.reach_with(examples, are_examples=True)
        branches.reach_with(firsts)
        firsts += branches.reach_with(drawn)
        if unreached := list(branches.unreached()):
            return unreached, firsts
    return [], firsts
