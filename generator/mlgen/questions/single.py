"""A family's exercise in any format, apart from a paper: to show, practise, export or check."""

from mlgen.families.family import Family
from mlgen.families.single_exercise import story_names_for
from mlgen.families.variant import Variant, draw_variants
from mlgen.languages import ENGLISH
from mlgen.model.exercise import Exercise
from mlgen.model.paper import Slot
from mlgen.questions.conclusion import with_conclusion
from mlgen.questions.kind import Destination
from mlgen.questions.registry import kind_of, with_format
from mlgen.questions.worked import Worked


def family_kind(slot: Slot) -> Worked:
    kind = kind_of(slot)
    assert isinstance(kind, Worked)
    return kind


def asked(variant: Variant, slot: Slot, path: tuple[str | int, ...], language: str) -> Exercise:
    """The story's names, and whatever the kind draws, come from the stream at `path`."""
    names, to = (
        story_names_for(variant.family, path, language),
        Destination(path, language, ()),
    )
    exercise = family_kind(slot).ask(variant, names, slot, to)
    return with_format(with_conclusion(exercise, variant, slot, to), slot)


def shown_variant(family: Family, seed: str, slot: Slot) -> Variant:
    return next(family_kind(slot).askable(draw_variants, slot)(family, seed, "show"))


def shown_exercise(family: Family, seed: str, slot: Slot, language: str = ENGLISH) -> Exercise:
    """What `mlgen show --seed --format` prints."""
    return asked(shown_variant(family, seed, slot), slot, (seed, family.id), language)
