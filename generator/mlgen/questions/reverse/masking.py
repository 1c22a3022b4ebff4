"""A text without the unknown, made from the text as it reads at each end of the range.

The answer is never filled in, so no story, table or rewording can print it.
"""

import re
from collections.abc import Sequence
from math import isclose

from mlgen.families.wording_filters import MATHS
from mlgen.solver.numbers import Value

_NUMBER = re.compile(r"([-\N{MINUS SIGN}]?\d+(?:(?:\\,|\N{NO-BREAK SPACE})\d{3})*(?:\.\d+)?)")
_AS_TYPED = str.maketrans("\N{MINUS SIGN}", "-", "\\,\N{NO-BREAK SPACE}")


class ImpliedError(Exception):
    """The piece of a text that would tell students something of the unknown."""


def masked(texts: Sequence[str], ends: Sequence[Value], symbol: str) -> str:
    low, high = ([*map(_NUMBER.split, MATHS.split(text))] for text in texts)
    pieces: list[str] = []
    for place, (ours, theirs) in enumerate(zip(low, high, strict=False)):
        if ours[::2] != theirs[::2] or (place == len(low) - 1) != (place == len(high) - 1):
            words = zip("".join(ours).split(), "".join(theirs).split(), strict=False)
            first = next((at for at, (a, b) in enumerate(words) if a != b), 0)
            raise ImpliedError(" ".join("".join(ours).split()[max(first - 3, 0) : first + 4]))
        for before, one, other in zip(ours[::2], ours[1::2], theirs[1::2], strict=False):
            if one != other:
                name = _name((one, other), ends, symbol)
                if not name:
                    raise ImpliedError(f"{before[-30:]}{one}")
                is_equated = before.endswith("= ")
                one = ("{?}" if is_equated else f"{{{name}}}") if place % 2 else f"${name}$"
            pieces += before, one
        pieces.append(ours[-1])
    return "".join(pieces)


def _name(printed: Sequence[str], ends: Sequence[Value], symbol: str) -> str:
    """For the unknown itself, or the unknown as a percentage. Nothing for any other number."""
    numbers = [float(each.translate(_AS_TYPED)) for each in printed]
    for scale, name in ((1, symbol), (100, rf"100\,{symbol}")):
        if all(isclose(number, scale * end) for number, end in zip(numbers, ends, strict=True)):
            return name
    return ""
