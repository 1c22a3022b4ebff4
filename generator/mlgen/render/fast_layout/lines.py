"""Unbreakable chunks of text and graphics, broken into lines and drawn."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from mlgen.render.fast_layout.faces import UnsupportedError
from mlgen.render.fast_layout.graphic import Glyph, Graphic
from mlgen.render.fast_layout.look import TextStyle
from mlgen.render.fast_layout.words import shaped
from mlgen.render.formulas import UNITS_PER_EM
from mlgen.render.tags import END_MARK, TEXT_MARK, Tag, Tags

_SHARE_BEFORE = {"left": 0.0, "justify": 0.0, "center": 0.5, "right": 1.0}
_RISE = re.compile(r"(-?\d+) Ts")
# By how much a line may be too long.
SLACK = 0.02


class Atom(NamedTuple):
    """A word, with the `font` that it selects, or else a graphic that is drawn at a `scale`."""

    width: float
    height: float
    depth: float
    font: str
    operators: str
    glyphs: frozenset[Glyph] = frozenset()
    tags: Tags = ()
    scale: str = "1 0 0 1"
    rise: float = 0


class Chunk(NamedTuple):
    atoms: tuple[Atom, ...] = ()
    width: float = 0
    space_before: Atom | None = None
    starts_line: bool = False
    # Each way to cut it with a hyphen, the longest head first.
    cuts: "Callable[[], Iterator[tuple[Chunk, Chunk]]] | None" = None


@lru_cache(maxsize=10_000)
def word_chunk(text: str, style: TextStyle) -> Chunk:
    scale, atoms = style.size / UNITS_PER_EM, []
    for width, face, shown, glyphs in shaped(text, style.typeface):
        if " Ts" in shown:  # unlike other lengths in text, a rise does not follow its size
            shown = _RISE.sub(lambda found: f"{int(found[1]) * scale:.3f} Ts", shown)
        font = f"{style.colour}/{face.name} {style.size:.3f} Tf"
        atoms.append(Atom(width * scale, style.height, style.depth, font, shown, glyphs))
    return Chunk(tuple(atoms), sum([atom.width for atom in atoms]))


def break_lines(chunks: Sequence[Chunk], first_width: float, width: float) -> list[list[Chunk]]:
    line: list[Chunk] = []
    lines, room = [line], first_width + SLACK
    for chunk in chunks:
        needed = (
            chunk.width + chunk.space_before.width if chunk.space_before and line else chunk.width
        )
        if chunk.starts_line or (needed > room and line and chunk.atoms):
            for head, tail in chunk.cuts() if chunk.cuts and not chunk.starts_line else ():
                if needed - chunk.width + head.width <= room:
                    line.append(head._replace(space_before=chunk.space_before))
                    chunk = tail
                    break
            lines.append(line := [])
            room, needed = width + SLACK, chunk.width
        line.append(chunk)
        room -= needed
    # A break at the very end begins no line.
    return lines[:-1] if len(lines) > 1 and not line[0].atoms else lines


def line_width(line: Sequence[Chunk]) -> float:
    spaces = [each.space_before.width for each in line[1:] if each.space_before and each.atoms]
    return sum(spaces) + sum([chunk.width for chunk in line])


class Lines:
    """Draws lines one under another, down from the top left corner."""

    def __init__(self, style: TextStyle, alignment: str) -> None:
        self._style, self._alignment = style, alignment
        self._parts: list[str] = []
        self._glyphs: list[frozenset[Glyph]] = []
        self._tags: list[Tag | None] = []
        self.baselines: list[float] = []
        self.height = 0.0

    def add(self, line: Sequence[Chunk], x: float, room: float, after: Chunk | None) -> None:
        """`after` begins the next line."""
        spare = room - line_width(line)
        if spare < -SLACK:
            raise UnsupportedError
        is_stretched = self._alignment == "justify" and after and not after.starts_line
        gaps = (
            sum(bool(each.space_before and each.atoms) for each in line[1:]) if is_stretched else 0
        )
        atoms = [*line[0].atoms]
        for own, _, space, _, _ in line[1:]:
            if space and own:
                atoms.append(_widened(space, spare / gaps) if gaps else space)
            atoms += own
        if after and (after.space_before or after.starts_line):
            atoms.append(word_gap(self._style))
        height = max([self._style.height, *[atom.height for atom in atoms]])
        depth = max([self._style.depth, *[atom.depth for atom in atoms]])
        self.baselines.append(self.height + height)
        self.draw(atoms, x + _SHARE_BEFORE[self._alignment] * spare, self.height + height)
        self.height += height + depth

    def draw(self, atoms: Sequence[Atom], x: float, baseline: float) -> None:
        write, last = self._parts.append, ""
        for width, _, _, font, operators, glyphs, tags, scale, rise in atoms:
            if not font:
                closing = "]TJ ET" + END_MARK if last else ""
                write(f"{closing}q {scale} {x:.2f} {rise - baseline:.2f} cm {operators} Q ")
                self._tags += tags
            elif font == last:
                write(operators)
            elif last:
                write(f"]TJ {font}[{operators}")
            else:
                write(f"{TEXT_MARK}BT {x:.2f} {-baseline:.2f} Td {font}[{operators}")
                self._tags.append(None)
            self._glyphs.append(glyphs)
            x, last = x + width, font
        write("]TJ ET" + END_MARK if last else "")

    def graphic(self, width: float) -> Graphic:
        """It hangs from its top left corner."""
        glyphs = frozenset().union(*self._glyphs)
        return Graphic(width, 0, self.height, "".join(self._parts), glyphs, tuple(self._tags))


@lru_cache(maxsize=256)
def word_gap(style: TextStyle) -> Atom:
    """A space of no width, which keeps a line's last word from the next line's first."""
    return word_chunk(" ", style).atoms[0]._replace(width=0)


def _widened(space: Atom, extra: float) -> Atom:
    size = float(space.font.split()[-2])
    moved = f"{space.operators} {-extra / size * UNITS_PER_EM:.1f}"
    return space._replace(width=space.width + extra, operators=moved)
