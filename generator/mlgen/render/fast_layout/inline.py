"""A paragraph's or cell's content, cut into the unbreakable chunks that lines are made of."""

import re
from dataclasses import dataclass, field

from mlgen.render.fast_layout.content import Content, Span
from mlgen.render.fast_layout.graphic import BOLD, ITALIC, MONO, Graphic, rule, select_face
from mlgen.render.fast_layout.words import Word, shaped
from mlgen.render.tags import END_MARK, TEXT_MARK, Tag, artifact

Atom = Word | Graphic

# Spaces, and the places where a line may break without one.
_BREAK = re.compile(r"([ \t\n]+|\u200b|(?<=[a-z][-–])(?=[A-Za-z])|(?<=\u2003))")
_EMPHASIS = {"b": BOLD, "strong": BOLD, "i": ITALIC, "em": ITALIC}
# Spans that hold together, with the margins and the frame that print.css gives them.
_GROUPS = {"blank": (1200, 0), "option": (900, 0), "boxed": (0, 500)}
_FRAME, _FRAME_SIDES, _FRAME_ENDS, _FRAME_GAP = 90, 500, 150, 150
# How far the text's own line reaches, at a line height of one em.
_ASCENT, _DESCENT = 762, 238


@dataclass(slots=True)
class Chunk:
    atoms: list[Atom] = field(default_factory=list)
    width: float = 0
    space_before: Word | None = None
    starts_line: bool = False

    def add(self, atom: Atom) -> None:
        self.atoms.append(atom)
        self.width += atom.width


class Inline:
    """`note` is what floats at the right of the first line."""

    def __init__(self, content: Content, face: int, leading: float, slants: bool = True) -> None:
        self.chunks = [Chunk()]
        self.note: Graphic | None = None
        self._leading = leading
        self._emphasis = _EMPHASIS if slants else _EMPHASIS | {"i": 0}
        self._add(content, face)

    def _add(self, content: Content, face: int) -> None:
        for item in content:
            if isinstance(item, str):
                self._text(item, face)
            elif isinstance(item, Graphic):
                self.chunks[-1].add(item)
            elif item.kind == "br":
                self.chunks.append(Chunk(starts_line=True))
            elif item.kind == "points":
                self.note = self._unbroken(item.content, 0)
            elif item.kind in _GROUPS:
                self._group(item, face)
            elif item.kind in ("code", "mono"):
                self._add(item.content, MONO if item.kind == "mono" else face & BOLD)
            else:
                self._add(item.content, face | self._emphasis.get(item.kind, 0))

    def _text(self, text: str, face: int) -> None:
        for index, piece in enumerate(_BREAK.split(text)):
            if index % 2:
                self._break(shaped(" ", face)[0] if piece.isspace() else None)
            elif piece:
                for word in shaped(piece, face):
                    self.chunks[-1].add(word)

    def _break(self, space: Word | None) -> None:
        if self.chunks[-1].atoms:
            self.chunks.append(Chunk())
        self.chunks[-1].space_before = self.chunks[-1].space_before or space

    def _unbroken(self, content: Content, face: int) -> Graphic:
        outer, self.chunks = self.chunks, [Chunk()]
        self._add(content, face)
        inner, self.chunks = self.chunks, outer
        return line_graphic([*inner, word_gap(face)], self._leading)

    def _group(self, span: Span, face: int) -> None:
        line = self._unbroken(span.content, face)
        line = _framed(line) if span.kind == "boxed" else line
        left, right = _GROUPS[span.kind]
        padded = line._replace(width=left + line.width + right, operators=line.at(left, 0))
        self._break(None)
        self.chunks[-1].add(padded)
        self._break(None)


def line_graphic(chunks: list[Chunk], leading: float, marked: bool = True) -> Graphic:
    """The chunks on one line, at least as tall as a line of text."""
    atoms: list[Atom] = []
    for chunk in chunks:
        if atoms and chunk.atoms and chunk.space_before:
            atoms.append(chunk.space_before)
        atoms += chunk.atoms
    spare = (leading - _ASCENT - _DESCENT) / 2
    height, depth = _ASCENT + spare, _DESCENT + spare
    opening, closing = (TEXT_MARK, "]TJ ET" + END_MARK) if marked else ("", "]TJ ET ")
    x, face, parts = 0.0, None, []
    tags: list[Tag | None] = []
    for atom in atoms:
        if isinstance(atom, Word):
            if atom.face != face:
                tags += [None] if face is None else []
                parts.append("]TJ " if face is not None else f"{opening}BT {x:.0f} 0 Td")
                parts.append(select_face(face := atom.face) + "[")
            parts.append(atom.shown)
        else:
            parts.append((closing if face is not None else "") + atom.at(x, 0))
            tags += atom.tags
            height, depth, face = max(height, atom.height), max(depth, atom.depth), None
        x += atom.width
    parts.append(closing if face is not None else "")
    glyphs = frozenset().union(*[each.glyphs for each in atoms])
    return Graphic(x, height, depth, "".join(parts), glyphs, tuple(tags))


def word_gap(face: int) -> Chunk:
    """A space of no width, which keeps a line's last word from the next line's first."""
    return Chunk([shaped(" ", face)[0]._replace(width=0)])


def _framed(graphic: Graphic) -> Graphic:
    width = graphic.width + 2 * (_FRAME + _FRAME_SIDES)
    height, depth = (side + _FRAME + _FRAME_ENDS for side in (graphic.height, graphic.depth))
    sides = [rule(x, -depth, _FRAME, height + depth) for x in (0, width - _FRAME)]
    ends = [rule(0, y, width, _FRAME) for y in (-depth, height - _FRAME)]
    operators = artifact("".join(sides + ends)) + graphic.at(_FRAME + _FRAME_SIDES, 0)
    return Graphic(width, height, depth + _FRAME_GAP, operators, graphic.glyphs, graphic.tags)
