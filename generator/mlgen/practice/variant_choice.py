"""Which variants a page offers: of the practice share, and clear of avoided assignments."""

from contextlib import suppress
from functools import partial
from itertools import islice

from mlgen.families.family import Family
from mlgen.generation.variant_sets import DrawnVariant, Issued, draw_variant_set
from mlgen.support.errors import MlgenError

_USE = "practice"
# Further variants to look through for answers that no paper has.
_SPARE = 200


def chosen_variants(family: Family, count: int, seed: str, issued: Issued) -> list[DrawnVariant]:
    stock = partial(draw_variant_set, family, avoid=issued.givens, for_practice=True)
    drawn = list(stock(count, seed, _USE))
    fresh = [each for each in drawn if not issued.has_answers_of(each)]
    if len(fresh) < count:
        more = islice(stock(count + _SPARE, seed, _USE), count, None)
        # Running out of givens only ends the search.
        with suppress(MlgenError):
            for each in more:
                fresh += [] if issued.has_answers_of(each) else [each]
                if len(fresh) == count:
                    break
    return [*fresh, *filter(issued.has_answers_of, drawn)][:count]
