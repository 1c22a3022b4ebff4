"""Draws a family's variants so that no two papers share givens, nor answers while others last."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice

from mlgen.families.family import Family
from mlgen.families.practice_share import graded_variants
from mlgen.families.variant import Variant, solve_variant
from mlgen.solver.givens import Givens

# A family counts as having nothing new after this many draws in a row that brought nothing new.
PATIENCE = 500
_MOST_ALTERNATIVES = 80
# Given a family and a path, the stream of variants in one share of the family's givens.
Share = Callable[..., Iterator[Variant]]


class OutOfVariantsError(Exception):
    """The family has no unused givens left."""


class UniqueSampler:
    """Givens and lists of answers are known by their digests.

    Givens in `avoid` are never used. Those in `last_resort` are, once no others are left.
    """

    def __init__(
        self,
        family: Family,
        answers_of: Callable[[Variant], str],
        avoid: Iterable[str] = (),
        allow_repeats: bool = False,
        share: Share = graded_variants,
        last_resort: Collection[str] = (),
    ) -> None:
        self._family = family
        self._answers_of = answers_of
        self._share = share
        self._allow_repeats = allow_repeats
        self._taken = set(avoid)
        self._last_resort = last_resort
        # Those of them that have been met and are not used here, with their answers.
        self._passed_over: dict[str, tuple[str, Givens, str]] = {}
        self._out_of_givens = False
        self._answer_uses: Counter[str] = Counter()
        # How often a list of answers may be used; it rises when every list has been.
        self._most_uses = 1
        # Fresh givens whose answers were used too often, by answers and then by givens.
        self._reserve: dict[str, dict[str, tuple[Givens, str]]] = {}
        # Answers that the last fruitless search did not meet. Waiting for them would never end.
        self._scarce: set[str] = set()

    def note(self, givens: str, answers: str) -> None:
        """Keep clear of a variant that has been issued."""
        self._taken.add(givens)
        self._answer_uses[answers] += 1
        self._reserve.get(answers, {}).pop(givens, None)
        self._passed_over.pop(givens, None)

    def sample(
        self,
        *path: str | int,
        besides: Collection[str] = (),
        seen: Collection[str] = (),
        choose: Callable[[Iterator[Variant]], Variant] = next,
    ) -> Variant:
        """A variant from the stream at `path`.

        `besides` is what that paper already holds, and `seen` what its student has had elsewhere.
        `choose` may pass over the first, for one that is as new.
        """
        stream = self._share(self._family, *path)
        variant = None if self._out_of_givens else self._unused_elsewhere(stream, besides)
        self._out_of_givens = variant is None
        if variant:
            variant = choose(chain([variant], self._as_new(stream, besides)))
        variant = variant or self._used_elsewhere(besides, seen)
        if variant is None:
            if not self._allow_repeats:
                raise OutOfVariantsError
            few = (next(stream) for _ in range(4))
            variant = min(few, key=lambda each: self._answer_uses[self._answers_of(each)])
        self.note(variant.given_key, self._answers_of(variant))
        return variant

    def _unused_elsewhere(
        self, stream: Iterator[Variant], besides: Collection[str]
    ) -> Variant | None:
        """Only what would be issued is looked up, so numbers that no paper gets change no draw."""
        while (variant := self._fresh(stream, besides)) and variant.given_key in self._last_resort:
            givens, answers = variant.given_key, self._answers_of(variant)
            self._taken.add(givens)
            self._reserve.get(answers, {}).pop(givens, None)
            self._passed_over[givens] = answers, variant.given, variant.story
        return variant

    def _as_new(self, stream: Iterator[Variant], besides: Collection[str]) -> Iterator[Variant]:
        for variant in islice(stream, _MOST_ALTERNATIVES):
            givens, answers = variant.given_key, self._answers_of(variant)
            is_used = any(givens in each for each in (self._taken, besides, self._last_resort))
            if not (is_used or answers in besides or self._answer_uses[answers] >= self._most_uses):
                yield variant

    def _used_elsewhere(self, besides: Collection[str], seen: Collection[str]) -> Variant | None:
        def cost(givens: str) -> tuple[bool, int]:
            return givens in seen, self._answer_uses[self._passed_over[givens][0]]

        best = min((x for x in self._passed_over if x not in besides), key=cost, default=None)
        return solve_variant(self._family, *self._passed_over[best][1:]) if best else None

    def _fresh(self, stream: Iterator[Variant], besides: Collection[str]) -> Variant | None:
        if self._most_uses > 1:
            if variant := self._from_reserve(besides):
                return variant
            if self._is_round_over() and (variant := self._next_round(besides)):
                return variant
        return self._search(stream, besides) or self._next_round(besides)

    def _search(self, stream: Iterator[Variant], besides: Collection[str]) -> Variant | None:
        for _ in range(PATIENCE):
            variant = next(stream)
            givens, answers = variant.given_key, self._answers_of(variant)
            if givens in self._taken or givens in besides:
                continue
            self._scarce.discard(answers)
            if self._answer_uses[answers] < self._most_uses and answers not in besides:
                return variant
            self._reserve.setdefault(answers, {})[givens] = (variant.given, variant.story)
        self._scarce = {each for each in self._answer_uses if not self._reserve.get(each)}
        return None

    def _is_round_over(self) -> bool:
        """Saves a search for each round, of which a question with few answers has hundreds."""
        return all(
            uses >= self._most_uses or answers in self._scarce
            for answers, uses in self._answer_uses.items()
        )

    def _next_round(self, besides: Collection[str]) -> Variant | None:
        uses = [
            self._answer_uses[answers]
            for answers, held in self._reserve.items()
            if any(givens not in besides for givens in held)
        ]
        if not uses:
            return None
        self._most_uses = min(uses) + 1
        return self._from_reserve(besides)

    def _from_reserve(self, besides: Collection[str]) -> Variant | None:
        for answers, held in self._reserve.items():
            if self._answer_uses[answers] < self._most_uses:
                for givens, (given, story) in held.items():
                    if givens not in besides:
                        return solve_variant(self._family, given, story)
        return None
