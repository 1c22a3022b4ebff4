"""Which variants a page offers: of the practice share, and clear of avoided assignments."""

from contextlib import suppress
from functools import partial
from itertools import filterfalse, islice

from mlgen.families.family import Family
from mlgen.generation.variant_sets import DrawnVariant, Issued, draw_variant_set
from mlgen.support.errors import MlgenError

_USE = "practice"
# Further variants to look through for answers that no paper has.
_SPARE = 200


def chosen_variants(family: Family, count: int, seed: str, issued: Issued) -> list[DrawnVariant]:
    draw = partial(draw_variant_set, family, avoid=issued.givens, for_practice=True)
    drawn = list(draw(count, seed, _USE))
    fresh = list(filterfalse(issued.has_answers_of, drawn))
    if len(fresh) < count:
        more = islice(draw(count + _SPARE, seed, _USE), count, None)
        with suppress(MlgenError):  # running out of givens only ends the search
            fresh.extend(islice(filterfalse(issued.has_answers_of, more), count - len(fresh)))
    return [*fresh, *filter(issued.has_answers_of, drawn)][:count]
