"""A slot before mixing, with the ways in which it may be asked."""

from typing import NamedTuple

from msgspec.structs import replace

from mlgen.model.paper import Slot

OTHER_FORMATS = ("find-error", "predict", "reverse")


class Offer(NamedTuple):
    """With no other format and no conclusion to add, the slot stays as it is."""

    slot: Slot
    formats: tuple[str, ...] = ()
    conclusion: str = ""
    # Whether its points are among those of which at most half may be for substitution.
    is_counted: bool = True

    @property
    def worked(self) -> Slot:
        return self.concluded(self.slot)

    @property
    def others(self) -> list[Slot]:
        return [replace(self.slot, format=name) for name in self.formats] or [self.worked]

    @property
    def ways(self) -> list[Slot]:
        return [self.worked, *self.others, *map(self.concluded, self.others)]

    def concluded(self, way: Slot) -> Slot:
        """A family's second conclusion would offer the options of its first."""
        return way if way.conclude or way.occurrence else replace(way, conclude=self.conclusion)

    def like(self, issued: Slot) -> Slot | None:
        """The way that papers have it, or as nearly as is still offered."""
        same = [way for way in self.ways if way.format == issued.format]
        return min(same, key=lambda way: way.conclude != issued.conclude, default=None)
