"""One finished exercise, from a seed or from the user's own numbers."""

from collections.abc import Mapping

from mlgen.bank.cast import draw_cast
from mlgen.bank.compose import compose
from mlgen.bank.family import Family
from mlgen.bank.variant import OFF_DOMAIN, Variant, draw_variants, solve_variant
from mlgen.errors import GivenError
from mlgen.records import Exercise


def seeded_variant(family: Family, seed: str) -> Variant:
    """What `mlgen show` prints and `mlgen check` checks. No paper draws from this stream."""
    return next(draw_variants(family, seed, "show"))


def seeded_exercise(family: Family, seed: str) -> Exercise:
    return compose(seeded_variant(family, seed), draw_cast(seed, family.id))


def solved_exercise(family: Family, data: Mapping[str, object]) -> Exercise:
    given = family.read_givens(data)
    try:
        return compose(solve_variant(family, given), draw_cast(family.id))
    except OFF_DOMAIN as error:
        fields = ", ".join(f"'{name}'" for name in data)
        if isinstance(error, OverflowError):
            raise GivenError(f"A result is too large to work with. Check {fields}.") from None
        raise GivenError(f"These givens have no solution ({error}). Check {fields}.") from None
