"""A paragraph's or cell's content, cut into chunks and set in lines."""

import math
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache, partial

from msgspec.structs import astuple, replace

from mlgen.render.fast_layout.content import Content
from mlgen.render.fast_layout.faces import UnsupportedError
from mlgen.render.fast_layout.graphic import Graphic, Inset
from mlgen.render.fast_layout.lines import (
    SLACK,
    Atom,
    Chunk,
    Lines,
    break_lines,
    word_chunk,
)
from mlgen.render.fast_layout.look import Look, TextStyle
from mlgen.render.formulas import UNITS_PER_EM

# Spaces, and the places where a line may break without one.
_SPACES = re.compile(r"[ \t\n]+")
_BREAK = re.compile(r"\u200b|(?<=[a-z][-–])(?=[A-Za-z])|(?<=\u2003)")
# A paragraph of more pieces, as on a marking sheet, will not come again and would fill the memory.
_MOST_KEPT = 40
_EMPTY, _NEW_LINE = Chunk(), Chunk(starts_line=True)


def paragraph_graphic(content: Content, look: Look, width: float) -> Graphic:
    """The graphic hangs from its top left corner."""
    return (_graphic if len(content) > _MOST_KEPT else _kept_graphic)(content, look, width)


def _graphic(content: Content, look: Look, width: float) -> Graphic:
    return Paragraph(content, look, width).lines(width).graphic(width)


# Much of a class's text is the same for all.
_kept_graphic = lru_cache(maxsize=6000)(_graphic)


class Paragraph:
    """`room` is the most that its lines can get."""

    def __init__(self, content: Content, look: Look, room: float) -> None:
        assert look.text
        self._look, self._style, self._room = look, look.text, room
        self._chunks = [_EMPTY]
        # What floats at the right of the first line.
        self._note: Atom | None = None
        self._add(content, look.text)

    @cached_property
    def widest(self) -> float:
        """The width at which no line needs to break."""
        first, *others = [line.width for line in break_lines(self._chunks, math.inf, math.inf)]
        return max([first + self._look.indent + (self._note.width if self._note else 0), *others])

    @property
    def narrowest(self) -> float:
        return max([chunk.width for chunk in self._chunks]) if self._style.wraps else self.widest

    def lines(self, width: float, keeps_words_apart: bool = False) -> Lines:
        """With `keeps_words_apart`, what is read next does not run on from the last word."""
        look, note, drawn = self._look, self._note, Lines(self._style, self._look.alignment)
        if not note and not any(chunk.atoms or chunk.starts_line for chunk in self._chunks):
            return drawn
        x, room = look.indent, width - look.indent - (note.width if note else 0)
        limits = (room, width) if self._style.wraps else (math.inf, math.inf)
        lines = break_lines(self._chunks, *limits)
        if note or keeps_words_apart:
            lines[-1].after = _NEW_LINE
        for line in lines:
            drawn.add(line, x, room)
            if note and note.height + note.depth > drawn.height + 1:
                raise UnsupportedError
            x, room = 0, width
        if note:
            drawn.draw([note], width - note.width, drawn.baselines[0])
        return drawn

    def _add(self, content: Content, style: TextStyle) -> None:
        for item in content:
            if isinstance(item, str):
                self._extend(_text_chunks(item, style))
                continue
            look, inside = item
            assert look.text
            if not isinstance(inside, tuple):
                self._join(_image_atom(inside, look, self._room))
            elif look.display == "break":
                self._chunks.append(_NEW_LINE)
            elif look.display == "inline":
                self._gap(look.margin.left + look.padding.left)
                self._add(inside, look.text)
                self._gap(look.margin.right + look.padding.right)
            elif look.display == "inline-block":
                atom = _block_atom(inside, look, self._room)
                self._extend((_EMPTY, Chunk((atom,), atom.width), _EMPTY))
            elif self._note or len(break_lines(self._chunks, self._room / 2, self._room)) > 1:
                raise UnsupportedError
            else:
                self._note = _block_atom(inside, look, self._room)

    def _gap(self, width: float) -> None:
        if width:
            self._join(Atom(width, 0, 0, "", ""))

    def _join(self, atom: Atom) -> None:
        last = self._chunks[-1]
        self._chunks[-1] = Chunk(
            (*last.atoms, atom), last.width + atom.width, last.space_before, last.starts_line
        )

    def _extend(self, new: tuple[Chunk, ...]) -> None:
        """The first goes on from the last chunk, with no break between them."""
        chunks, first, last = self._chunks, new[0], self._chunks[-1]
        if first.atoms:
            atoms, width = last.atoms + first.atoms, last.width + first.width
            chunks[-1] = Chunk(atoms, width, last.space_before, last.starts_line)
        elif not last.atoms and len(new) > 1:  # two breaks in a row are one
            space = last.space_before or new[1].space_before
            chunks[-1] = replace(new[1], space_before=space, starts_line=last.starts_line)
            new = new[1:]
        chunks += new[1:]


@lru_cache(maxsize=4000)
def _text_chunks(text: str, style: TextStyle) -> tuple[Chunk, ...]:
    first, *rest = _SPACES.split(style.transform(text))
    chunks = [*_word_chunks(first, style, False)]
    for word in rest:
        if len(chunks) > 1 and not chunks[-1].atoms:
            chunks.pop()
        chunks += _word_chunks(word, style, True)
    return tuple(chunks)


@lru_cache(maxsize=8000)
def _word_chunks(text: str, style: TextStyle, follows_space: bool) -> tuple[Chunk, ...]:
    """Those of the text between two spaces."""
    chunks: list[Chunk] = []
    space = word_chunk(" ", style).atoms[0] if follows_space else None
    for word in _BREAK.split(text) if style.wraps else [text]:
        if chunks and not chunks[-1].atoms and (follows_space or len(chunks) > 1):
            chunks.pop()
        chunk = word_chunk(word, style)
        cuts = partial(_cuts, word, style) if style.hyphenate else None
        chunks.append(Chunk(chunk.atoms, chunk.width, space, False, cuts))
        space = None if chunk.atoms else space
    return tuple(chunks)


def _cuts(word: str, style: TextStyle) -> Iterator[tuple[Chunk, Chunk]]:
    assert style.hyphenate
    for place in reversed(style.hyphenate(word.rstrip(".,;:?!)"))):
        yield word_chunk(word[:place] + "\N{HYPHEN}", style), word_chunk(word[place:], style)


@lru_cache(maxsize=2000)
def _image_atom(image: Inset, look: Look, room: float) -> Atom:
    assert look.text
    assert not isinstance(look.vertical_align, str)
    width, height, depth, operators, glyphs, tags = astuple(image.graphic)
    scale = look.text.size / UNITS_PER_EM
    if width * scale > (most := look.max_width.within(room)):
        scale = most / width
    rise, placing = look.vertical_align, _scaling(look.text.colour, scale)
    top, baseline = rise + (height + depth) * scale, rise + depth * scale
    return Atom(width * scale, top, -rise, "", operators, glyphs, tags, placing, baseline)


@lru_cache(maxsize=64)
def _scaling(colour: str, scale: float) -> str:
    return f"{colour} {scale:.6f} 0 0 {scale:.6f}"


@lru_cache(maxsize=3000)
def _block_atom(content: Content, look: Look, room: float) -> Atom:
    """An inline block stands on its last baseline, or if it has none on its lower edge."""
    assert not isinstance(look.vertical_align, str)
    margin, inset, most = look.margin, look.inset, look.room_in(room)
    paragraph = Paragraph(content, look, most)
    width = most if look.width else min(paragraph.widest, most)
    lines = paragraph.lines(width, keeps_words_apart=True)
    inside = lines.graphic(width)
    if look.height is not None and inside.depth > look.height + SLACK:
        raise UnsupportedError
    width += inset.left + inset.right
    height = inset.top + (look.height or inside.depth) + inset.bottom
    top = inset.top + lines.baselines[-1] if lines.baselines else height + margin.bottom
    top += look.vertical_align
    operators = look.frame(margin.left, top, width, height)
    operators += inside.at(margin.left + inset.left, top - inset.top)
    sizes = margin.left + width + margin.right, top + margin.top, height - top + margin.bottom
    return Atom(*sizes, "", operators, inside.glyphs, inside.tags)
