"""For those who write families: starting one, and checking them."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mlgen.families.listing import as_id
from mlgen.families.starter import start_family, start_rewording
from mlgen.languages import load_language

if TYPE_CHECKING:
    from mlgen.checks.one_family import Report


class Started(NamedTuple):
    path: Path
    family: str
    language: str


class Checks(NamedTuple):
    """Each family or pool is checked as its report is read."""

    families: int
    reports: "Iterator[Report]"


def new_family(name: str, bank: Path, *, reword: bool = False, lang: str | None = None) -> Started:
    language = load_language(lang).code
    made = start_rewording(name, bank, language) if reword else start_family(name, bank)
    return Started(made, as_id((made.parent if reword else made).name), language)


def check_bank(
    names: Sequence[str] = (),
    *,
    topics: Sequence[str] = (),
    families: Sequence[str] = (),
    variants: int,
    bank: Sequence[Path] = (),
    lang: str | None = None,
    jobs: int = 1,
) -> Checks:
    from mlgen.checks.many_families import check_families, check_pool, things_to_check

    listings, pools = things_to_check(bank, topics, [*names, *families], lang)
    reports = chain(check_families(listings, variants, jobs), map(check_pool, pools))
    return Checks(len(listings), reports)
