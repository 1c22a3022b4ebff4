"""The check of each kind of question, which runs for the families that have that kind."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from mlgen.checks.conclusions import conclusion_faults
from mlgen.checks.find_error import find_error_faults
from mlgen.checks.predictions import prediction_faults
from mlgen.checks.reversals import reversal_faults
from mlgen.families.error_locations import described
from mlgen.families.family import Family
from mlgen.families.listing import Listing
from mlgen.questions.registry import CONCLUSION_FILE, formats_of

# A complaint, and the seed for `shown_exercise` of the variant at fault, if it is one variant's.
Finding = tuple[str, str | None]


class KindCheck(NamedTuple):
    # The kind's `--format`, or else the name under which its faults are listed.
    name: str
    faults: Callable[[Family, Sequence[str]], Iterable[Finding]]
    # It is given the seed of one variant in so many.
    every: int = 10
    # For a kind that is no format: the file of the families that have it.
    file: str = ""

    def applies_to(self, listing: Listing) -> bool:
        return bool(listing.kind_file(self.file)) if self.file else self.name in formats_of(listing)


CHECKS: list[KindCheck] = [
    KindCheck("find-error", find_error_faults, every=70),
    KindCheck("predict", prediction_faults, every=40),
    KindCheck("reverse", reversal_faults, every=70),
    KindCheck("conclusion", conclusion_faults, every=25, file=CONCLUSION_FILE),
]


def kind_faults(family: Family, variants: int) -> Iterator[tuple[str, str, str | None]]:
    """The check's name, its complaint and any seed."""
    for check in (each for each in CHECKS if each.applies_to(family.listing)):
        seeds = [*map(str, range(0, variants, check.every))]
        try:
            yield from ((check.name, *finding) for finding in check.faults(family, seeds))
        except Exception as error:  # any fault in an author's file is a finding
            yield check.name, described(error, family.folder), None
