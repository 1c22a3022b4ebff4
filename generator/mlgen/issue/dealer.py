"""Deals one family's variants so that no two papers share givens, nor answers while others last."""

from collections import Counter
from collections.abc import Iterator

from mlgen.bank.family import Family
from mlgen.bank.variant import Variant, draw_variants, solve_variant
from mlgen.core.givens import Givens

# A family counts as having nothing new after this many draws in a row that brought nothing new.
PATIENCE = 500


class OutOfVariantsError(Exception):
    """The family has no unused givens left."""


class Dealer:
    def __init__(self, family: Family, allow_repeats: bool = False) -> None:
        self._family = family
        self._allow_repeats = allow_repeats
        self._taken: set[bytes] = set()
        self._out_of_givens = False
        self.answer_uses: Counter[bytes] = Counter()
        # How often a list of answers may be used; it rises when every list has been.
        self._ration = 1
        # Fresh givens whose answers were over the ration, by answers and then by givens.
        self._reserve: dict[bytes, dict[bytes, tuple[Givens, str]]] = {}

    def note(self, given_key: bytes, answer_key: bytes) -> None:
        """Keep clear of a variant that has been issued."""
        self._taken.add(given_key)
        self.answer_uses[answer_key] += 1
        self._reserve.get(answer_key, {}).pop(given_key, None)

    def deal(self, *path: str | int) -> Variant:
        """A variant for the paper whose stream is `path`."""
        stream = draw_variants(self._family, *path)
        variant = None if self._out_of_givens else self._fresh(stream)
        if variant is None:
            self._out_of_givens = True
            if not self._allow_repeats:
                raise OutOfVariantsError
            few = (next(stream) for _ in range(3))
            variant = min(few, key=lambda each: self.answer_uses[each.answer_key])
        self.note(variant.given_key, variant.answer_key)
        return variant

    def _fresh(self, stream: Iterator[Variant]) -> Variant | None:
        if self._ration > 1 and (variant := self._from_reserve()):
            return variant
        for _ in range(PATIENCE):
            variant = next(stream)
            given_key, answer_key = variant.given_key, variant.answer_key
            if given_key in self._taken:
                continue
            if self.answer_uses[answer_key] < self._ration:
                return variant
            self._reserve.setdefault(answer_key, {})[given_key] = (variant.given, variant.story)
        uses = [self.answer_uses[key] for key, held in self._reserve.items() if held]
        if not uses:
            return None
        self._ration = min(uses) + 1
        return self._from_reserve()

    def _from_reserve(self) -> Variant | None:
        for answer_key, held in self._reserve.items():
            if held and self.answer_uses[answer_key] < self._ration:
                return solve_variant(self._family, *next(iter(held.values())))
        return None
