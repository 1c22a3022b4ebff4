"""Runs every check on one family."""

import gc
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice, starmap

from mlgen.checks.accepted_slips import accepted_slip_faults
from mlgen.checks.arithmetic import arithmetic_faults, float_faults
from mlgen.checks.boxes import judged_boxes
from mlgen.checks.choice import choice_faults
from mlgen.checks.free_marks import free_mark_faults
from mlgen.checks.giveaways import giveaway_faults
from mlgen.checks.given_columns import GivenColumns
from mlgen.checks.kinds import kind_faults
from mlgen.checks.labels import label_faults
from mlgen.checks.marking import marking_faults
from mlgen.checks.oracle import confirms_slips, load_oracle, oracle_faults, slip_oracle_faults
from mlgen.checks.prose import prose_faults
from mlgen.checks.rounding_students import student_faults
from mlgen.checks.shortcuts import decision_faults, own_rule_faults
from mlgen.checks.telling_conditions import telling_conditions
from mlgen.checks.translation import wording_faults
from mlgen.checks.typography import placed_typography_faults
from mlgen.checks.variety import VarietyCount, practice_faults, simulated_class
from mlgen.families.error_locations import described
from mlgen.families.exercise_builder import Composer
from mlgen.families.family import Family
from mlgen.families.single_exercise import seeded_variant
from mlgen.families.story_names import draw_story_names
from mlgen.families.variant import Variant, digest, draw_variants
from mlgen.languages import ENGLISH
from mlgen.model.exercise import Exercise
from mlgen.solver.givens import givens_to_json

_MOST_FAULTS = 8
# Multiple choice, marking and translations run none of a family's code, so they get a share.
_THOROUGH_EVERY = 10
_story_names = cache(draw_story_names)


@dataclass(frozen=True)
class Fault:
    check: str
    message: str
    # With these, `mlgen show FAMILY --seed --lang` prints the variant at fault.
    seed: str | None = None
    language: str = ENGLISH


@dataclass
class Report:
    family: str
    variants: int = 0
    distinct_givens: int = 0
    answer_lists: int = 0
    # For each answer, a line on how its values are spread.
    spread: list[str] = field(default_factory=list)
    redraws: Counter[str] = field(default_factory=Counter)
    faults: list[Fault] = field(default_factory=list)
    # Advice that is printed, but fails nothing.
    notes: list[str] = field(default_factory=list)
    is_passed_over: bool = False

    @property
    def acceptance_rate(self) -> float:
        return self.variants / max(self.variants + self.redraws.total(), 1)


def variant_faults(variant: Variant, thorough: bool = True) -> Iterator[tuple[str, str]]:
    """The check's name and its complaint, for each fault of one variant in English."""
    exercise, *_ = forms = _worded(variant, ENGLISH)
    checks = {
        "oracle": oracle_faults(variant),
        "arithmetic": chain(*map(arithmetic_faults, forms)),
        "students": student_faults(variant, exercise.formulas, thorough),
        "typography": placed_typography_faults(variant.family, *forms),
    }
    if thorough:
        checks["slips"] = slip_oracle_faults(variant)
        checks["working"] = float_faults(variant)
        checks["multiple choice"] = choice_faults(exercise)
        checks["marking"] = marking_faults(variant, exercise)
    return ((check, message) for check, messages in checks.items() for message in messages)


def translated_faults(variant: Variant, language: str) -> Iterator[str]:
    exercise, *_ = forms = _worded(variant, language)
    yield from placed_typography_faults(variant.family, *forms)
    for blank in (blank for part in exercise.parts for blank in part.blanks):
        if len({option.text for option in blank.options}) < len(blank.options):
            yield f"two options of '{blank.label}' have the same words"


def check_family(family: Family, variants: int, draws: int = 0) -> Report:
    """Seeds from `variants` up to `draws` are only drawn and solved, to find rare crashes."""
    if not family.listing.rewording:
        load_oracle(family)
    # Some libraries collect garbage on every call, which is slow once they are all imported.
    gc.freeze()
    report, variety = Report(family.id, notes=list(_notes(family))), VarietyCount(family)
    report.faults += [Fault("wording", text) for text in wording_faults(family.listing)]
    met: set[object] = set()
    for seed in range(max(variants, draws)):
        if len(report.faults) >= (_MOST_FAULTS if seed < variants else 1):
            return report
        try:
            if seed < variants:
                report.faults += _seed_faults(family, seed, report, variety, met)
            else:
                seeded_variant(family, str(seed))
        except Exception as error:  # any fault in an author's code is a finding
            report.faults.append(Fault("crash", described(error, family.folder), str(seed)))
    if any(fault.check == "crash" for fault in report.faults):
        return report
    try:
        report.faults += _class_faults(family, drawn := simulated_class(family), variety)
        report.faults += [Fault(*each) for each in prose_faults(family, drawn, report.notes)]
    except Exception as error:
        report.faults.append(Fault("crash", described(error, family.folder)))
        return report
    report.faults += starmap(Fault, islice(kind_faults(family, variants), _MOST_FAULTS))
    report.spread = list(variety.spread())
    report.distinct_givens, report.answer_lists = len(variety.givens), len(variety.answer_lists)
    return report


def _notes(family: Family) -> Iterator[str]:
    listing = family.listing
    yield from telling_conditions(family)
    if not (listing.is_built_in or listing.rewording or confirms_slips(family)):
        yield (
            f"nothing confirms the slips' wrong answers; in {family.folder / 'oracle.py'}, define "
            "slipped(given, slip), which returns what expected(given) would with that mistake"
        )


def _class_faults(family: Family, drawn: Sequence[Variant], variety: VarietyCount) -> list[Fault]:
    """What shows only in the many variants of a simulated class."""
    variety.add_class(drawn)
    place = family.place_of(family.draw)
    checks: dict[str, Iterator[str]] = {
        "variety": (f"{place}: {t}" for t in chain(practice_faults(family), variety.faults())),
        "points": variety.points_faults(),
        "labels": label_faults(family.listing),
    }
    if variety.can_judge_boxes:
        checks |= _guessing_faults(family, drawn)
    return [Fault(check, text) for check, texts in checks.items() for text in texts]


def _guessing_faults(family: Family, drawn: Sequence[Variant]) -> dict[str, Iterator[str]]:
    """Ways to get marks without the method. A rewording answers only for its words."""
    boxes, givens = judged_boxes(drawn), GivenColumns(drawn)
    checks = {"giveaway": giveaway_faults(boxes, givens, drawn)}
    if not family.listing.rewording:
        decisions = decision_faults(boxes, givens, family.metadata.read_off)
        checks["free mark"] = free_mark_faults(boxes, givens)
        checks["shortcut"] = chain(decisions, own_rule_faults(boxes, drawn))
        checks["accepted slip"] = accepted_slip_faults(drawn)
    return checks


def _seed_faults(
    family: Family, number: int, report: Report, variety: VarietyCount, met: set[object]
) -> list[Fault]:
    seed, thorough = str(number), number % _THOROUGH_EVERY == 0
    variant = next(draw_variants(family, seed, "show", redraws=report.redraws))
    report.variants += 1
    variety.add(variant)
    # A small family draws the same variant again and again, and the checks would say the same.
    if (content := (digest(givens_to_json(variant.given)), variant.story, thorough)) in met:
        return []
    met.add(content)
    faults = [Fault(check, text, seed) for check, text in variant_faults(variant, thorough)]
    for language in sorted(family.listing.wordings.keys() - {ENGLISH}) if thorough else ():
        try:
            found = list(translated_faults(variant, language))
        except Exception as error:
            found = [described(error, family.folder)]
        faults += [Fault("translation", text, seed, language) for text in found]
    return faults


def _worded(variant: Variant, language: str) -> list[Exercise]:
    return Composer(variant, _story_names("check", language=language), language).every_form()
