"""Checks many families, on all cores."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path

import msgspec

from mlgen.checks.one_family import Fault, Report, check_family
from mlgen.checks.oracle import MissingLibraryError
from mlgen.checks.pools import pool_faults
from mlgen.families.bank import announced, open_bank
from mlgen.families.error_locations import described
from mlgen.families.family import Family, load_family
from mlgen.families.listing import Listing, as_id
from mlgen.families.single_exercise import seeded_exercise
from mlgen.languages import ENGLISH, load_language
from mlgen.model.paper import PageSettings, preview_paper
from mlgen.questions.pools import Pool, pools_of
from mlgen.questions.views import paper_view
from mlgen.render.documents import key_pdf, paper_pdf
from mlgen.support.workers import process_pool

# Enough to meet a crash that comes once in 2,000 draws, 993 times in 1,000.
OWN_DRAWS = 10_000
_FINGERPRINTED = 10


def things_to_check(
    own_banks: Sequence[Path], topics: Sequence[str], names: Sequence[str], language: str | None
) -> tuple[list[Listing], list[Pool]]:
    """What is named; else what is in the user's own banks; else everything."""
    bank, code = announced(open_bank(own_banks)), load_language(language).code
    pools = pools_of(bank)
    if topics or names:
        families = [name for name in names if as_id(name) not in pools]
        listings = bank.select(topics, families) if topics or families else []
        chosen = [pools[as_id(name)] for name in names if as_id(name) in pools]
    else:
        is_open = len(bank.roots) == 1
        listings = [x for x in bank.families() if is_open or x.rewording or not x.is_built_in]
        listings += bank.derivations.values() if is_open else ()
        chosen = [each for each in pools.values() if is_open or each.id in bank.own_ids]
    return [each for each in listings if code in each.wordings], chosen if code == ENGLISH else []


def check_families(listings: Sequence[Listing], variants: int, jobs: int) -> Iterator[Report]:
    """Each family is checked in a worker, and printed again here to compare the bytes."""
    with process_pool(max(min(jobs, len(listings)), 1)) as pool:
        futures = [pool.submit(_check, each, variants) for each in listings]
        for listing, future in zip(listings, futures, strict=True):
            report, theirs = future.result()
            ours = fingerprint(load_family(listing)) if theirs else {}
            report.faults += [
                Fault("reproducibility", f"another process gave different bytes for the {name}")
                for name in ours
                if ours[name] != theirs[name]
            ]
            yield report


def fingerprint(family: Family) -> dict[str, str]:
    """Digests of some exercises, and of the first one's paper and key."""
    exercises = [seeded_exercise(family, str(seed)) for seed in range(_FINGERPRINTED)]
    paper = preview_paper(exercises[:1])
    made = {
        "exercises": msgspec.json.encode(exercises),
        "paper": paper_pdf(paper_view(paper), PageSettings()),
        "key": key_pdf(paper, PageSettings()),
    }
    return {name: sha256(content).hexdigest() for name, content in made.items()}


def check_pool(pool: Pool) -> Report:
    return Report(pool.id, faults=[Fault("concepts", text) for text in pool_faults(pool)])


def _check(listing: Listing, variants: int) -> tuple[Report, dict[str, str]]:
    report = Report(listing.id)
    try:
        family = load_family(listing)
        report = check_family(family, variants, 0 if listing.is_built_in else OWN_DRAWS)
        return report, {} if report.faults else fingerprint(family)
    except MissingLibraryError:
        raise
    except Exception as error:  # any fault in an author's code is a finding
        report.faults.append(Fault("crash", described(error, listing.folder)))
        return report, {}
