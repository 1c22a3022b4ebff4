"""Checks many families, on all cores."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mlgen.bank.family import load_family
from mlgen.bank.index import Listing
from mlgen.checks.reproducibility import fingerprint
from mlgen.checks.suite import Fault, Report, check_family, crash
from mlgen.workers import worker_pool


def check_families(listings: Sequence[Listing], variants: int, jobs: int) -> Iterator[Report]:
    """Each family is checked in a worker, and printed again here to compare the bytes."""
    with worker_pool(min(jobs, len(listings))) as pool:
        futures = [pool.submit(_check, listing.folder, variants) for listing in listings]
        for listing, future in zip(listings, futures, strict=True):
            report, theirs = future.result()
            ours = fingerprint(load_family(listing)) if theirs else {}
            report.faults += [
                Fault("reproducibility", f"another process gave different bytes for the {name}")
                for name in ours
                if ours[name] != theirs[name]
            ]
            yield report


def _check(folder: Path, variants: int) -> tuple[Report, dict[str, str]]:
    listing = Listing(folder)
    try:
        family = load_family(listing)
    except Exception as error:  # any fault in an author's code is a finding
        return Report(listing.id, faults=[crash(error, folder)]), {}
    report = check_family(family, variants)
    if report.faults:
        return report, {}
    try:
        return report, fingerprint(family)
    except Exception as error:
        report.faults.append(crash(error, folder, "0"))
        return report, {}
