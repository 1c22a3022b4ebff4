"""That the parts and formats which family.toml names exist."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from mlgen.families.listing import Listing
from mlgen.questions.registry import FORMATS
from mlgen.questions.worked import part_points
from mlgen.support.errors import suggestion


def label_faults(listing: Listing) -> Iterator[str]:
    path, parts = listing.folder / "family.toml", part_points(listing)
    labelled = Counter(chain(*listing.metadata.asks.values()))
    for name, times in labelled.items():
        if name not in parts:
            yield f"{path}: 'asks' names '{name}', which is no part.{suggestion(name, parts)}"
        elif times > 1:
            yield f"{path}: 'asks' names '{name}' twice. Give a part one label."
    for name in (each for each in listing.metadata.lacks if each not in FORMATS):
        yield f"{path}: 'lacks' names '{name}', which is no format.{suggestion(name, FORMATS)}"
