"""Which stretches of a text are maths, code or comments. All who need to know ask here."""

import re
from collections import deque
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

ENVIRONMENT = (
    r"\\begin\{(?:align(?:ed|at)?|flalign|gather(?:ed)?|equation|eqnarray|multline|displaymath"
    r"|split|d?cases|array|[pbBvV]?matrix)\*?\}"
)
# Where a question file's number goes.
PLACEHOLDER = re.compile(r"\{\{([^{}\n\\]+)\}\}")
DISPLAY_OPENING = re.compile(rf"\$\$|\\\[|{ENVIRONMENT}")
_OPENING = re.compile(rf"`+|<!--|{DISPLAY_OPENING.pattern}|\$|\\.")
_CLOSINGS = {"$$": "$$", r"\[": r"\]", r"\(": r"\)", "<!--": "-->"}
_TO_NEXT_DOLLAR = re.compile(
    r"((?:\\(?:text[a-z]*|mbox)\{[^{}]*\}|\\.|(?!\n\s*\n)[^$`\\])++)\$", re.DOTALL
)
# A heading, code, or a new paragraph of words: the formula before it was never closed.
_PAST_A_FORMULA = re.compile(r"\n *#+ |```|\n\s*\n *[A-Za-z]{2,},? [a-z]{2,}")
_AMOUNT = re.compile(r" ?(?:[-−]?\.?\d|\{\{)")
_WORD = re.compile(r"(?<![\w\\{])(?:[^\W\d_]{3,}|or|to|a[nst]|i[fnst]|o[fn]|by|vs)(?![\w(}])")


class Span(NamedTuple):
    start: int
    end: int
    kind: Literal["maths", "code", "comment"]


@lru_cache(maxsize=1024)
def spans(text: str) -> tuple[Span, ...]:
    """In order, each with its delimiters."""
    found, place, blocks = list[Span](), 0, deque(_code_blocks(text))
    while (opening := _OPENING.search(text, place)) or blocks:
        if blocks and (not opening or blocks[0].start <= opening.start()):
            if (block := blocks.popleft()).start >= place:
                found.append(block)
                place = block.end
        elif opening:
            span = _span_from(opening)
            found += [span] if span else []
            place = span.end if span else opening.end()
    return tuple(found)


def blanked(text: str, *kinds: str) -> str:
    """With a dot for each character of these spans, so that the rest keeps its place."""
    for start, end, kind in spans(text):
        if kind in kinds:
            text = text[:start] + re.sub(r"[^\n]", "·", text[start:end]) + text[end:]
    return text


def tex_of(text: str, span: Span) -> str:
    """A formula on one line, without its delimiters and comments."""
    tex = text[span.start : span.end]
    if not tex.startswith(r"\begin"):
        width = 2 if tex[:2] in _CLOSINGS else 1
        tex = tex[width:-width]
    if "\n" in tex:
        if text[: span.start].rpartition("\n")[2].lstrip().startswith(">"):
            tex = re.sub(r"\n *>", "\n", tex)
        tex = re.sub(r"(?<!\S)%(?=[ %]*[A-Za-z\n]).*\n", "", tex)
    return " ".join(tex.split())


def _span_from(opening: re.Match[str]) -> Span | None:
    text, mark, (start, inside) = opening.string, opening[0], opening.span()
    if mark == "$":
        found = _TO_NEXT_DOLLAR.match(text, inside)
        is_maths = found and _is_maths(text[start - 1 : start], found[1], text[found.end() :][:3])
        return Span(start, found.end(), "maths") if found and is_maths else None
    if mark[0] == "`":
        found = re.compile(rf"(?:(?!\n\s*\n).)+?(?<!`){mark}(?!`)", re.DOTALL).match(text, inside)
        return Span(start, found.end(), "code") if found else None
    closing = mark.replace("begin", "end") if mark.startswith(r"\begin") else _CLOSINGS.get(mark)
    if not closing or (end := text.find(closing, inside)) < 0:
        return None
    if mark == "<!--":
        return Span(start, end + len(closing), "comment")
    is_cut_short = _PAST_A_FORMULA.search(text, inside, end)
    return None if is_cut_short else Span(start, end + len(closing), "maths")


def _is_maths(before: str, inside: str, after: str) -> bool:
    """Whether two dollar signs enclose a formula, as against being money or R's `df$x`."""
    has_words, opens_another = _WORD.search(inside), re.match(r"[\w\\{]", after)
    if _AMOUNT.match(inside):
        is_loose = inside[-1].isspace() or inside[-1] in "(["
        is_range = _AMOUNT.match(after) and (after[0] != " " or inside[0] == " ")
        is_prose = has_words and (is_loose or opens_another)
        if is_range or is_prose or (is_loose and opens_another):
            return False
    if "\\" in inside or "^" in inside:
        return True
    if inside != inside.strip():
        return bool(inside.strip()) and not (has_words or before.isalnum() or opens_another)
    return inside[0] != ")" and not (before.isalnum() and opens_another and " " in inside)


def _code_blocks(text: str) -> Iterator[Span]:
    if not re.search(r"```|~~~|    |\t", text):
        return
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    for token in _block_parser().parse(text):
        # People indent a formula to set it off.
        is_indented = token.type == "code_block" and not DISPLAY_OPENING.match(
            token.content.strip()
        )
        if token.map and (token.type == "fence" or is_indented):
            yield Span(starts[token.map[0]], min(starts[token.map[1]] - 1, len(text)), "code")


@cache
def _block_parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).disable(["inline", "reference"])
