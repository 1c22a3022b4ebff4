"""What a family's conclude.toml says, and which of its two readings holds for a variant."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Annotated

import jinja2
from msgspec import Meta
from msgspec.structs import asdict

from mlgen.families.exercise_builder import Composer
from mlgen.families.kind_files import KindFile, KindTable, Text, read_kind_file
from mlgen.families.listing import Listing
from mlgen.families.variant import Variant
from mlgen.families.wording import problem_in_words
from mlgen.families.wording_filters import environment
from mlgen.languages import ENGLISH
from mlgen.questions.registry import CONCLUSION_FILE
from mlgen.solver.draws import Draw
from mlgen.support.errors import FamilyError

# A result within this share of a limit could be rounded to its other side.
_CLEARANCE = 0.015


class Reading(KindTable, frozen=True, kw_only=True):
    """What the result shows, then a sound and an unsound sequel, and the flaw of the second."""

    says: Text
    sound: Text = ""
    unsound: Text = ""
    flaw: Text = ""


class Conclusion(KindFile, frozen=True, kw_only=True):
    needs: Annotated[tuple[str, ...], Meta(min_length=1)]
    when: str
    limits: tuple[float, ...] | dict[str, tuple[float, ...]] = ()
    aim: Text = ""
    found: Text
    yes: Reading
    no: Reading
    # For a reading that has none of its own.
    sound: Text = ""
    unsound: Text = ""
    flaw: Text = ""

    def texts(self, holds: bool) -> dict[str, Text]:
        own = asdict(self.yes if holds else self.no)
        return {name: text or getattr(self, name, "") for name, text in own.items()}


def conclusion_of(listing: Listing) -> Conclusion:
    conclusion = read_kind_file(listing, CONCLUSION_FILE, Conclusion)
    for side, holds in (("yes", True), ("no", False)):
        if lacking := [name for name, text in conclusion.texts(holds).items() if not text]:
            raise FamilyError(f"{listing.kind_file(CONCLUSION_FILE)}: [{side}] needs {lacking[0]}.")
    return conclusion


class Verdict:
    """The condition `when`, on one variant's values."""

    def __init__(self, variant: Variant) -> None:
        self._variant, self._listing = variant, variant.family.listing
        self._conclusion = conclusion_of(self._listing)
        self.values = Composer(variant, {}).wording_values()

    def holds(self, limit: float | None, values: Mapping[str, object] = {}) -> bool:
        known = {**self.values, **values, **({} if limit is None else {"limit": limit})}
        try:
            return bool(_compiled(self._conclusion.when)(known))
        except (jinja2.TemplateError, ArithmeticError, LookupError, TypeError, ValueError) as error:
            path = self._listing.kind_file(CONCLUSION_FILE)
            problem = problem_in_words(error, known).rstrip(".")
            raise FamilyError(f"{path}, in 'when': {problem}.") from None

    def limit(self) -> float | None:
        """Drawn without regard to the result's side of it, so it tells nothing of the result."""
        limits = self._conclusion.limits
        limits = limits.get(self._variant.story, ()) if isinstance(limits, dict) else limits
        drawn = Draw(self._variant.given_key, "limit").shuffled(limits)
        return next(filter(self.is_clear_of, drawn), drawn[0]) if drawn else None

    def is_clear_of(self, limit: float) -> bool:
        return self.holds(limit * (1 - _CLEARANCE)) == self.holds(limit * (1 + _CLEARANCE))


@cache
def _compiled(source: str) -> Callable[[Mapping[str, object]], object]:
    return environment(ENGLISH).compile_expression(source, undefined_to_none=False)
