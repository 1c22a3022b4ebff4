"""Every answer agrees with the family's oracle, and its invariants hold."""

import json
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np

from mlgen.families.answers import as_json, step_name
from mlgen.families.error_locations import described, likeliest_place
from mlgen.families.family import Family
from mlgen.families.variant import Variant
from mlgen.support.errors import MlgenError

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
    oracle = load_oracle(variant.family)
    values = {name: as_json(value) for name, value in variant.sheet.values().items()}
    expected = oracle.expected(variant.given)

    def fault(name: str, text: str) -> str:
        sources = [variant.family.folder / each for each in ("family.py", "oracle.py")]
        return f"{likeliest_place(json.dumps(name), sources)}: {text}"

    kinds = {
        step_name(answer): blank.kind
        for question, blanks in zip(variant.sheet.questions, variant.blanks, strict=True)
        for answer, blank in zip(question.answers, blanks, strict=True)
    }
    for name in {*kinds, variant.quick_entry.name} - expected.keys():
        yield fault(name, f"the oracle has nothing for the answer '{name}'")
    for name, wanted in expected.items():
        if name not in values:
            yield fault(name, f"the oracle gives '{name}', which is not a step")
        elif not _agrees(values[name], wanted, kinds.get(name) == "direction"):
            yield fault(name, f"'{name}' is {values[name]}, but the oracle gives {wanted}")
    for statement, holds in oracle.invariants(variant.given, values).items():
        if not holds:
            yield fault(statement, f"it is not true that {statement}")


def _agrees(found: Any, wanted: Any, up_to_scale: bool) -> bool:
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
    return np.allclose(ours, theirs, rtol=0 if whole else _RELATIVE, atol=_ABSOLUTE)
