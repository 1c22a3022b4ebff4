"""Runs every check on one family."""

import gc
import traceback
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from mlgen.bank.compose import Composer
from mlgen.bank.family import Family
from mlgen.bank.variant import Variant, draw_variants
from mlgen.checks.arithmetic import arithmetic_faults
from mlgen.checks.choice import choice_faults
from mlgen.checks.marking import marking_faults
from mlgen.checks.oracle import load_oracle, oracle_faults
from mlgen.checks.students import student_faults
from mlgen.checks.typography import typography_faults
from mlgen.checks.variety import Census, class_faults, deal_class

_MOST_FAULTS = 8
# Multiple choice and marking hold no family's code, and are slow, so they get a share.
_THOROUGH_EVERY = 10
_CAST = {"person": "Ada", "colleague": "Ben", "firm": "Cole & Dunn", "town": "Easton"}


@dataclass(frozen=True)
class Fault:
    check: str
    message: str
    # With it, `mlgen show FAMILY --seed` prints the variant at fault.
    seed: str | None = None


@dataclass
class Report:
    family: str
    variants: int = 0
    distinct_givens: int = 0
    answer_lists: int = 0
    redraws: Counter[str] = field(default_factory=Counter)
    faults: list[Fault] = field(default_factory=list)

    @property
    def acceptance_rate(self) -> float:
        return self.variants / max(self.variants + self.redraws.total(), 1)


def variant_faults(variant: Variant, thorough: bool = True) -> Iterator[tuple[str, str]]:
    """The check's name and its complaint, for each fault of one variant."""
    composer = Composer(variant, _CAST)
    exercise = composer.exercise()
    quick = composer.quick(exercise)
    checks = {
        "oracle": oracle_faults(variant),
        "arithmetic": arithmetic_faults(exercise),
        "students": student_faults(variant),
        "typography": typography_faults(exercise),
        "quick round": chain(typography_faults(quick), arithmetic_faults(quick)),
    }
    if thorough:
        checks["multiple choice"] = choice_faults(exercise)
        checks["marking"] = marking_faults(variant, exercise)
    return ((check, message) for check, messages in checks.items() for message in messages)


def check_family(family: Family, variants: int) -> Report:
    load_oracle(family)
    # Some libraries collect garbage on every call, which is slow once they are all imported.
    gc.freeze()
    report, census = Report(family.id), Census(family)
    for seed in map(str, range(variants)):
        if len(report.faults) >= _MOST_FAULTS:
            return report
        try:
            variant = next(draw_variants(family, seed, "show", redraws=report.redraws))
            report.variants += 1
            census.add(variant)
            report.faults += [
                Fault(check, text, seed)
                for check, text in variant_faults(variant, int(seed) % _THOROUGH_EVERY == 0)
            ]
        except Exception as error:  # any fault in an author's code is a finding
            report.faults.append(crash(error, family.folder, seed))
    if report.faults:
        return report
    try:
        report.distinct_givens, report.answer_lists = deal_class(family, census)
    except Exception as error:
        report.faults.append(crash(error, family.folder))
        return report
    complaints = [*class_faults(report.distinct_givens, report.answer_lists), *census.faults()]
    report.faults += [Fault("variety", text) for text in complaints]
    return report


def crash(error: Exception, folder: Path, seed: str | None = None) -> Fault:
    """The error, with the last line of the family's own code that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).parent == folder]
    place = f"{own[-1].filename}, line {own[-1].lineno}: " if own else ""
    return Fault("crash", f"{place}{type(error).__name__}: {error}", seed)
