"""What a student can read off the givens with no working, as a column over many variants."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec
import numpy as np

from mlgen.checks.boxes import Numbers
from mlgen.families.variant import Variant
from mlgen.model.acceptance import flat
from mlgen.model.exercise import Json


class GivenColumns:
    """Columns go by names that a message can use. A variant that lacks one has None or NaN."""

    def __init__(self, variants: Sequence[Variant]) -> None:
        self.stories = [variant.story for variant in variants]
        columns: defaultdict[str, list[Json]] = defaultdict(lambda: [None] * len(variants))
        for row, variant in enumerate(variants):
            # Through JSON, so that tuples become lists.
            plain = msgspec.json.decode(msgspec.json.encode(variant.given, enc_hook=float))
            if variant.family.metadata.has_data:  # nobody reads a file at a glance
                del plain["csv"]
            for name, value in _entries("given", plain):
                columns[name][row] = value
        self.numbers: dict[str, Numbers] = {}
        self.labels: dict[str, list[Json]] = {}
        # Vectors and matrices, and what stands out in each: its length and its extremes.
        self.lists: dict[str, list[Json]] = {}
        self.summaries: dict[str, Numbers] = {}
        self.positions: dict[str, Numbers] = {}
        for name, column in columns.items():
            kinds = set(map(type, column)) - {type(None)}
            if kinds <= {int, float}:
                self.numbers[name] = np.array(column, float)
            elif kinds == {list}:
                self._add_list(name, column)
            else:
                self.labels[name] = column

    def sizes_in(self, row: int) -> set[float]:
        """One variant's numbers and the lengths of its lists, without signs."""
        return {abs(each[row]) for each in (self.numbers | self.summaries).values()}

    def _add_list(self, name: str, column: list[Json]) -> None:
        self.summaries[f"the length of {name}"] = np.array([len(x or ()) for x in column], float)
        rows = [flat(each or 0) for each in column]
        if not all(row and {*map(type, row)} <= {int, float} for row in rows):
            return
        self.lists[name] = column
        width = max(map(len, rows))
        cells = np.array([row + [np.nan] * (width - len(row)) for row in rows], float)
        self.summaries |= {
            f"the last entry of {name}": np.array([row[-1] for row in rows], float),
            f"the largest entry of {name}": np.nanmax(cells, 1),
            f"the smallest entry of {name}": np.nanmin(cells, 1),
            f"the largest absolute value in {name}": np.nanmax(abs(cells), 1),
        }
        self.positions |= {
            f"where the largest entry of {name} is": np.nanargmax(cells, 1).astype(float),
            f"where the smallest entry of {name} is": np.nanargmin(cells, 1).astype(float),
        }


def _entries(name: str, value: Json) -> Iterator[tuple[str, Json]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _entries(f"{name}.{key}", item)
        return
    yield name, value
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _entries(f"{name}[{index}]", item)
