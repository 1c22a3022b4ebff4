"""Unbreakable chunks of text and graphics, broken into lines and drawn.

A class makes millions of atoms and chunks, so they are structs that the garbage collector skips.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from mlgen.render.fast_layout.faces import Glyphs, UnsupportedError
from mlgen.render.fast_layout.graphic import Graphic
from mlgen.render.fast_layout.look import TextStyle
from mlgen.render.fast_layout.words import shaped
from mlgen.render.formulas import UNITS_PER_EM
from mlgen.render.tags import END_MARK, TEXT_MARK, Tag, Tags

_SHARE_BEFORE = {"left": 0.0, "justify": 0.0, "center": 0.5, "right": 1.0}
_RISE = re.compile(r"(-?\d+) Ts")
_END_TEXT = "]TJ ET" + END_MARK
# By how much a line may be too long.
SLACK = 0.02


class Atom(Struct, frozen=True, gc=False):
    """A word, with the `font` that it selects, or else a graphic that is drawn at a `scale`."""

    width: float
    height: float
    depth: float
    font: str
    operators: str
    glyphs: Glyphs = 0
    tags: Tags = ()
    scale: str = "1 0 0 1"
    rise: float = 0


class Chunk(Struct, frozen=True, gc=False):
    atoms: tuple[Atom, ...] = ()
    width: float = 0
    space_before: Atom | None = None
    starts_line: bool = False
    # Each way to cut it with a hyphen, the longest head first.
    cuts: "Callable[[], Iterator[tuple[Chunk, Chunk]]] | None" = None


class Line(Struct, gc=False):
    """`after` begins the next line."""

    chunks: list[Chunk]
    width: float = 0
    after: Chunk | None = None


@lru_cache(maxsize=500)
def word_chunk(text: str, style: TextStyle) -> Chunk:
    scale, atoms, whole = style.size / UNITS_PER_EM, [], 0.0
    for width, face, shown, glyphs in shaped(text, style.typeface):
        if " Ts" in shown:  # unlike other lengths in text, a rise does not follow its size
            shown = _RISE.sub(lambda found: f"{int(found[1]) * scale:.3f} Ts", shown)
        font = _selecting(face.name, style)
        atoms.append(Atom(width * scale, style.height, style.depth, font, shown, glyphs))
        whole += width * scale
    return Chunk(tuple(atoms), whole)


@lru_cache(maxsize=500)
def _selecting(face: str, style: TextStyle) -> str:
    return f"{style.colour}/{face} {style.size:.3f} Tf"


def break_lines(chunks: Sequence[Chunk], first_width: float, width: float) -> list[Line]:
    lines: list[Line] = []
    line, used, room = list[Chunk](), 0.0, first_width + SLACK
    for chunk in chunks:
        gap = chunk.space_before.width if chunk.space_before and line and chunk.atoms else 0
        if chunk.starts_line or (used + gap + chunk.width > room and line and chunk.atoms):
            for head, tail in chunk.cuts() if chunk.cuts and not chunk.starts_line else ():
                if used + gap + head.width <= room:
                    line.append(replace(head, space_before=chunk.space_before))
                    used, chunk = used + gap + head.width, tail
                    break
            lines.append(Line(line, used, chunk))
            line, used, room, gap = [], 0, width + SLACK, 0
        line.append(chunk)
        used += gap + chunk.width
    # A break at the very end begins no line.
    return lines if lines and not line[0].atoms else [*lines, Line(line, used)]


class Lines:
    """Draws lines one under another, down from the top left corner."""

    def __init__(self, style: TextStyle, alignment: str) -> None:
        self._style, self._alignment = style, alignment
        self._parts: list[str] = []
        self._glyphs: Glyphs = 0
        self._tags: list[Tag | None] = []
        self.baselines: list[float] = []
        self.height = 0.0

    def add(self, line: Line, x: float, room: float) -> None:
        spare, after, style = room - line.width, line.after, self._style
        if spare < -SLACK:
            raise UnsupportedError
        gaps = 0
        if self._alignment == "justify" and after and not after.starts_line:
            gaps = sum(bool(each.space_before and each.atoms) for each in line.chunks[1:])
        atoms: list[Atom] = []
        for chunk in line.chunks:
            if atoms and (space := chunk.space_before) and chunk.atoms:
                atoms.append(_widened(space, spare / gaps) if gaps else space)
            atoms += chunk.atoms
        if after and (after.space_before or after.starts_line):
            atoms.append(_word_gap(style))
        height, depth = style.height, style.depth
        for atom in atoms:
            height = atom.height if atom.height > height else height
            depth = atom.depth if atom.depth > depth else depth
        self.baselines.append(self.height + height)
        self.draw(atoms, x + _SHARE_BEFORE[self._alignment] * spare, self.height + height)
        self.height += height + depth

    def draw(self, atoms: Sequence[Atom], x: float, baseline: float) -> None:
        parts, last, glyphs = self._parts, "", self._glyphs
        for atom in atoms:
            font = atom.font
            if not font:
                place = f"{x:.2f} {atom.rise - baseline:.2f}"
                parts.append(f"{last and _END_TEXT}q {atom.scale} {place} cm {atom.operators} Q ")
                self._tags += atom.tags
            elif font == last:
                parts.append(atom.operators)
            elif last:
                parts.append(f"]TJ {font}[{atom.operators}")
            else:
                parts.append(f"{TEXT_MARK}BT {x:.2f} {-baseline:.2f} Td {font}[{atom.operators}")
                self._tags.append(None)
            glyphs |= atom.glyphs
            x += atom.width
            last = font
        parts.append(last and _END_TEXT)
        self._glyphs = glyphs

    def graphic(self, width: float) -> Graphic:
        """It hangs from its top left corner."""
        return Graphic(width, 0, self.height, "".join(self._parts), self._glyphs, (*self._tags,))


@lru_cache(maxsize=256)
def _word_gap(style: TextStyle) -> Atom:
    """A space of no width, which keeps a line's last word from the next line's first."""
    return replace(word_chunk(" ", style).atoms[0], width=0)


def _widened(space: Atom, extra: float) -> Atom:
    size = float(space.font.split()[-2])
    moved = f"{space.operators} {-extra / size * UNITS_PER_EM:.1f}"
    return replace(space, width=space.width + extra, operators=moved)
