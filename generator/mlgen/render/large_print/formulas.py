"""Formulas too wide for a line even when cut before their outermost operators."""

import re
from collections.abc import Iterator

from mlgen.render.formulas import pieces, typeset

_MOST_WRAPS = 6
# A matrix that follows another, as in a product, can start a line.
_NEXT_MATRIX = re.compile(r"(?<=matrix\})(?=(?:\\,| )*\\begin\{[pb]matrix)")
_TOKEN = re.compile(
    r"(?P<whole>\\(?:text[a-z]*|mathrm|operatorname)\{[^{}]*\}|\\begin\{(\w+)\}.*?\\end\{\2\})"
    r"|(?P<opening>\{|\\left(?![a-z]) ?(?:\\[a-zA-Z]+|\\?.))"
    r"|(?P<closing>\}|\\right(?![a-z]))|\\[a-zA-Z]+|\\."
)
# The indent of a continued line, and its sign's spacing.
_INDENT_EMS = 1.5


def wrapped_formula(tex: str, display: bool, widest: float) -> list[str]:
    """The formula in pieces that fit, with a long numerator, root or bracket on several lines."""
    return [
        _stacked(factor, display, widest)
        for piece in pieces(tex, display, widest)
        for factor in (_factors(piece) if typeset(piece, display).ems > widest else [piece])
    ]


def _factors(tex: str) -> list[str]:
    groups = list(_groups(tex))
    cuts = [
        found.start()
        for found in _NEXT_MATRIX.finditer(tex)
        if not any(start <= found.start() < end for start, end in groups)
    ]
    return [tex[start:end] for start, end in zip([0, *cuts], [*cuts, len(tex)], strict=True)]


def _stacked(tex: str, display: bool, widest: float) -> str:
    for _ in range(_MOST_WRAPS):
        excess = typeset(tex, display).ems - widest
        if excess <= 0:
            break
        sums = [
            (typeset(tex[start:end], display).ems, start, end)
            for start, end in _groups(tex)
            if r"\middle" not in tex[start:end] and len(pieces(tex[start:end], display, 0)) > 1
        ]
        if not sums:
            break
        ems, start, end = max(sums)
        # Two lines of about one length if they will do, else as many as it takes.
        room = min(ems - excess - _INDENT_EMS, 0.7 * ems)
        lines = r"\\&\quad ".join(pieces(tex[start:end], display, max(room, widest / 3)))
        tex = rf"{tex[:start]}\begin{{aligned}}&{lines}\end{{aligned}}{tex[end:]}"
    return tex


def _groups(tex: str) -> Iterator[tuple[int, int]]:
    """Where the inside of each pair of braces or tall brackets starts and ends."""
    starts = []
    for token in _TOKEN.finditer(tex):
        if token["opening"]:
            starts.append(token.end())
        elif token["closing"] and starts and (start := starts.pop()) < token.start():
            yield start, token.start()
