"""One finished exercise, from a seed or from the user's own numbers."""

from collections.abc import Mapping, Sequence

from mlgen.bank.blame import blaming
from mlgen.bank.cast import draw_cast
from mlgen.bank.compose import compose
from mlgen.bank.family import Family
from mlgen.bank.shares import is_for_practice
from mlgen.bank.variant import OFF_DOMAIN, Variant, draw_variants, solve_variant
from mlgen.errors import FamilyError, GivenError
from mlgen.language import ENGLISH
from mlgen.records import Exercise

_MOST_SEEDS = 200


def seeded_variant(family: Family, seed: str) -> Variant:
    """What `mlgen show` prints and `mlgen check` checks. No paper draws from this stream."""
    return next(draw_variants(family, seed, "show"))


def example_seed(family: Family, seed: str) -> str:
    """A seed like this one whose variant no paper can have, if the family keeps any such."""
    seeds = (f"{seed}-{number}" for number in range(_MOST_SEEDS))
    fits = (each for each in seeds if is_for_practice(family, seeded_variant(family, each).given))
    return next(fits, seed)


def seeded_exercise(family: Family, seed: str, language: str = ENGLISH) -> Exercise:
    return worded(seeded_variant(family, seed), (seed, family.id), language)


def worded(variant: Variant, path: Sequence[str | int], language: str) -> Exercise:
    """With the cast of the stream at `path`, in the language or else in English."""
    return compose(variant, cast_for(variant.family, path, language), language)


def cast_for(family: Family, path: Sequence[str | int], language: str) -> dict[str, str]:
    return draw_cast(*path, language=family.listing.language_for(language))


def solved_exercise(
    family: Family, data: Mapping[str, object], language: str = ENGLISH
) -> Exercise:
    given = family.read_givens(data)
    try:
        with blaming(family.folder):
            return worded(solve_variant(family, given), (family.id,), language)
    except FamilyError as fault:
        if not isinstance(error := fault.__cause__, OFF_DOMAIN):
            raise
        fields = ", ".join(f"'{name}'" for name in data)
        if isinstance(error, OverflowError):
            raise GivenError(f"A result is too large to work with. Check {fields}.") from None
        raise GivenError(f"These givens have no solution ({error}). Check {fields}.") from None
