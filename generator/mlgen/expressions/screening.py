"""Holds one expression against many papers' answers at once, to find the few that it may equal."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from mlgen.expressions.comparing import HEADROOM, Values, values_of
from mlgen.expressions.parsing import parsed
from mlgen.expressions.records import ExpressionRules
from mlgen.expressions.tokens import UnreadableError


class Screen:
    """What a symbol is short for differs by paper, so here each stands by itself."""

    def __init__(self, answers: Sequence[tuple[str, ExpressionRules]]) -> None:
        symbols = {each.name: replace(each, means="") for _, x in answers for each in x.symbols}
        self._symbols, self._names = tuple(symbols.values()), tuple(symbols)
        keys = np.array([self._values(answer) for answer, _ in answers])
        self._value, self._error = keys[:, 0], keys[:, 1]

    def candidates(self, text: str) -> list[int]:
        try:
            value, error = self._values(text)
        except UnreadableError:
            return []
        differs = abs(self._value - value) > HEADROOM * (self._error + error)
        return [*map(int, np.flatnonzero(~differs.any(axis=1)))]

    def _values(self, text: str) -> Values:
        return values_of(parsed(text, self._names), self._symbols)
