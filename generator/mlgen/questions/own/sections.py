"""A question file cut at its headings, with the line on which each piece starts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import pairwise
from textwrap import dedent
from typing import Literal

from markdown_it import MarkdownIt

from mlgen.support.errors import MlgenError

Kind = Literal["statement", "numbers", "part", "answer", "solution", "rubric"]

_NAMES: dict[Kind, tuple[str, ...]] = {
    "numbers": ("numbers", "random numbers", "variables"),
    "answer": ("answer", "answers", "answer key", "key", "choices", "options", "answerlist"),
    "solution": ("solution", "solutions", "model answer", "sample answer", "worked solution"),
    "rubric": ("rubric", "marking scheme", "mark scheme", "marking", "grading"),
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names}
_PART = re.compile(
    r"part\b(?: +\(?(?:[a-z]|\d+)\b[).:]?)?|\(?[a-z]\)|[a-z]\.(?= |$)", re.IGNORECASE
)
_REMARK = re.compile(r"[(\[]([^()\[\]]*)[)\]] *$")
_CODE_OR_COMMENT = re.compile(
    r"(^ *(```|~~~).*?^ *\2|`[^`\n]*`)|<!--.*?-->", re.DOTALL | re.MULTILINE
)
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??---[ \t]*(\n|\Z)", re.DOTALL)
# The start of a paragraph that was meant for the key, though it has no heading.
_UNHEADED = re.compile(
    r"[*_]*(?:(?:model |sample )?answer(?: key)?|solution|rubric|mark(?:ing)? scheme)"
    r"(?:[*_]*[:.][*_]*\s*[^\s_.…*]|[*_]+[:.]?\s*$|:\s*\n\s*[^\s_.…])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Passage:
    """Some text of a question file. `line` is the number of its first line."""

    file: str
    line: int
    text: str = ""

    def error(self, problem: str) -> MlgenError:
        return MlgenError(f"{self.file}, line {self.line}: {problem}")

    def lines(self) -> Iterator["Passage"]:
        """Those that are not empty."""
        for offset, text in enumerate(self.text.split("\n")):
            if text.strip():
                yield Passage(self.file, self.line + offset, text.strip())

    def unfenced(self) -> "Passage":
        """Without the indent or the lines of ``` that set all of it off as code."""
        lines = dedent(self.text).rstrip().split("\n")
        fences = [at for at, each in enumerate(lines) if each.startswith(("```", "~~~"))]
        if fences[1:] == [len(lines) - 1] and not "".join(lines[: fences[0]]).strip():
            lines[fences[0]] = lines[-1] = ""
        return replace(self, text="\n".join(lines))

    def items(self) -> list["Passage"]:
        """Its lines, with each indented one joined to the one before."""
        found: list[Passage] = []
        raw = self.text.split("\n")
        for each in self.lines():
            is_item = re.match(r"([-*+]|\d+[.)]) ", each.text)
            if found and raw[each.line - self.line].startswith(("  ", "\t")) and not is_item:
                found[-1] = replace(found[-1], text=f"{found[-1].text} {each.text}")
            else:
                found.append(each)
        return found


@dataclass(frozen=True)
class Section:
    kind: Kind
    # What the heading says in brackets, such as "3 points, 5 cm".
    remark: Passage
    body: Passage
    # The heading's other words.
    title: str = ""


def front_matter(file: str, text: str) -> tuple[dict[str, Passage], str]:
    """The settings between two lines of dashes, and the text with empty lines in their place."""
    text = _CODE_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    if not (found := _FRONT_MATTER.match(text)):
        return {}, text
    settings = {}
    for line in Passage(file, 1, found[0].replace("---", "")).lines():
        key, colon, value = line.text.replace("=", ":", ":" not in line.text).partition(":")
        if not colon:
            raise line.error("write each setting as name: value, such as points: 5.")
        settings[key.strip().lower()] = replace(line, text=value.strip().strip("\"'"))
    return settings, "\n" * found[0].count("\n") + text[found.end() :]


def sections(file: str, text: str) -> list[Section]:
    """The first is the statement. A heading that mlgen does not know stays in the text."""
    lines, tokens = text.split("\n"), MarkdownIt("commonmark", {"html": False}).parse(text)
    heads = [(Section("statement", Passage(file, 1), Passage(file, 1)), 0)]
    for token, inline in pairwise(tokens):
        if token.level or not token.map or inline.type != "inline":
            continue
        (start, end), kind = token.map, heads[-1][0].kind
        place = Passage(file, start + 1, inline.content)
        if token.type == "heading_open":
            if head := _headed(place, end + 1, is_first=not "".join(lines[:start]).strip()):
                heads.append((head, start))
        elif kind in ("statement", "part") and _UNHEADED.match(inline.content):
            raise place.error(
                "this looks like part of the key, but students would see it. Put a heading such "
                "as ## Solution above it, or start the line with another word."
            )
    ends = [*(start for _, start in heads[1:]), len(lines)]
    found = [
        replace(head, body=replace(head.body, text="\n".join(lines[head.body.line - 1 : end])))
        for (head, _), end in zip(heads, ends, strict=True)
    ]
    return found[1:] if found[1:] and found[1].kind == "statement" else found


def _headed(heading: Passage, next_line: int, is_first: bool) -> Section | None:
    words, body = heading.text.strip("*_: "), Passage(heading.file, next_line)
    if part := _PART.match(words):
        words = words[part.end() :].strip(" :.-–—")
    remark = _REMARK.search(words)
    title = words[: remark.start()].strip("*_: ") if remark else words
    said = replace(heading, text=remark[1] if remark else "")
    if not part and title.lower() in _KINDS:
        return Section(_KINDS[title.lower()], said, body)
    if part or is_first:
        if not re.search(r"\d|bonus|page|space", said.text):  # brackets that belong to the title
            title, said = words, replace(said, text="")
        return Section("part" if part else "statement", said, body, title)
    near = get_close_matches(title.lower(), _KINDS, 1, 0.8)
    if near := near or re.findall("solution|answer|rubric", title.lower()):
        raise heading.error(
            f"students would see what stands under '{title}'. If it is for the key, call it "
            f"'{_KINDS[near[0]].title()}'. If not, write it in **bold** rather than as a heading."
        )
    return None
