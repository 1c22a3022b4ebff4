"""Every answer and slip agrees with the family's oracle, and its invariants hold."""

import json
import math
from collections.abc import Iterator
from contextlib import suppress
from types import ModuleType
from typing import Any

import numpy as np

from mlgen.families.answers import as_json, step_name
from mlgen.families.error_locations import described, likeliest_place
from mlgen.families.family import Family
from mlgen.families.variant import Variant, rerun
from mlgen.model.acceptance import accepts
from mlgen.model.exercise import Json
from mlgen.solver.work import Sheet
from mlgen.support.errors import FamilyError, MlgenError

_RELATIVE, _ABSOLUTE = 1e-5, 1e-7


class MissingLibraryError(MlgenError):
    """An oracle needs a library that is not installed."""


def load_oracle(family: Family) -> ModuleType:
    try:
        oracle = family.module("oracle")
    except ModuleNotFoundError as error:
        if not (family.folder / "oracle.py").exists():
            raise MlgenError(f"{family.folder} needs an oracle.py.") from None
        if not family.listing.is_built_in:
            raise MlgenError(
                f"{described(error, family.folder)}. Mend the name, or install it."
            ) from None
        raise MissingLibraryError(
            f"Checking {family.id} needs the library '{error.name}'. "
            'Install the oracles from a checkout: pip install ".[oracles]"'
        ) from None
    for name in ("expected", "invariants"):
        if not hasattr(oracle, name):
            raise MlgenError(f"{family.folder / 'oracle.py'} needs to define `{name}`.")
    return oracle


def oracle_faults(variant: Variant) -> Iterator[str]:
    if variant.family.listing.rewording:
        return  # words change no answer, and the built-in oracles need libraries of their own
    oracle, values = load_oracle(variant.family), _values(variant.sheet)
    asked = {step_name(answer) for part in variant.sheet.questions for answer in part.answers}
    with suppress(FamilyError):  # an example may leave that step out
        asked.add(variant.quick_entry.name)
    yield from _disagreements(variant, values, oracle.expected(variant.given), asked)
    for statement, holds in oracle.invariants(variant.given, values).items():
        if not holds:
            yield _placed(variant, statement, f"it is not true that {statement}")


def confirms_slips(family: Family) -> bool:
    return hasattr(load_oracle(family), "slipped")


def slip_oracle_faults(variant: Variant) -> Iterator[str]:
    """In the part where a slip first shows, the oracle gives each answer that it changes."""
    family = variant.family
    if family.listing.rewording or not confirms_slips(family):
        return
    for blanks, outcomes in zip(variant.blanks, variant.slips, strict=True):
        for outcome in (each for each in outcomes if not each.inherited):
            written = zip(outcome.question.answers, outcome.answers, blanks, strict=True)
            changed = {
                step_name(step) for step, value, blank in written if not accepts(blank, value)
            }
            for name in (outcome.name, *outcome.twins):
                values = _values(rerun(family, variant.given, slip=name))
                expected = load_oracle(family).slipped(variant.given, name)
                yield from _disagreements(
                    variant, values, expected, changed, f" with the slip '{name}'"
                )


def _values(sheet: Sheet) -> dict[str, Json]:
    facts = {f"fact.{name}": value for name, value in sheet.facts.items() if value is not None}
    return {name: as_json(value) for name, value in (sheet.values() | facts).items()}


def _disagreements(
    variant: Variant,
    values: dict[str, Json],
    expected: dict[str, Any],
    needed: set[str],
    when: str = "",
) -> Iterator[str]:
    directions = {
        step_name(answer)
        for question, blanks in zip(variant.sheet.questions, variant.blanks, strict=True)
        for answer, blank in zip(question.answers, blanks, strict=True)
        if blank.kind == "direction"
    }
    for name in sorted(needed - expected.keys()):
        yield _placed(variant, name, f"the oracle has nothing for the answer '{name}'{when}")
    for name, wanted in expected.items():
        if name not in values:
            yield _placed(variant, name, f"the oracle gives '{name}'{when}, which is not a step")
        elif not _agrees(values[name], wanted, name in directions):
            found = f"'{name}' is {values[name]}{when}, but the oracle gives {wanted}"
            yield _placed(variant, name, found)


def _placed(variant: Variant, name: str, text: str) -> str:
    sources = [variant.family.folder / each for each in ("family.py", "oracle.py")]
    return f"{likeliest_place(json.dumps(name), sources)}: {text}"


def _agrees(found: Any, wanted: Any, up_to_scale: bool) -> bool:
    if isinstance(found, float) and isinstance(wanted, float):  # arrays would take far longer
        return math.isfinite(wanted) and abs(found - wanted) <= _ABSOLUTE + _RELATIVE * abs(wanted)
    ours, theirs = np.asarray(found), np.asarray(wanted)
    if ours.shape != theirs.shape:
        return False
    if ours.dtype.kind in "Ub":
        return bool(ours.tolist() == theirs.tolist())
    ours, theirs = ours.astype(float), theirs.astype(float)
    if up_to_scale:
        along = (ours * theirs).sum(-1, keepdims=True) / (theirs**2).sum(-1, keepdims=True)
        theirs = theirs * along
    whole = np.asarray(found).dtype.kind == "i" and np.array_equal(theirs, theirs.round())
    allowed = _ABSOLUTE + (0 if whole else _RELATIVE * abs(theirs))
    return bool((np.isfinite(theirs) & (abs(ours - theirs) <= allowed)).all())
