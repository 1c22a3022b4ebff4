"""A question file cut at its headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Literal

from markdown_it import MarkdownIt

from mlgen.questions.own.passage import Passage
from mlgen.questions.own.worth import split_heading
from mlgen.text.spans import blanked

Kind = Literal["statement", "numbers", "part", "answer", "solution", "rubric"]

_NAMES: dict[Kind, tuple[str, ...]] = {
    "numbers": ("numbers", "random numbers", "variables"),
    "answer": ("answer", "answers", "answer key", "key", "choices", "options", "answerlist"),
    "solution": ("solution", "solutions", "model answer", "sample answer", "worked solution"),
    "rubric": ("rubric", "marking scheme", "mark scheme", "marking", "grading"),
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names}
_LETTER = r"\(?([a-z]|\d{1,2})\b[).:]?"
_PART = re.compile(
    rf"(?i:part {_LETTER}|part(?=$|:| [-–—(\[]))|\(?([a-zA-Z])\)|([a-zA-Z])\.(?= |$)"
)
_FOR_A_PART = re.compile(rf"(.+?):? (?:(?:to|for|of) )?(?:part )?{_LETTER}")
_NAMED_FOR_THE_KEY = re.compile(
    r"solution(?! (?:space|set|path))|\b(?:soln?|ans)\b|answer|rubric|marking|\bmarkers?\b"
    r"|grad(?:ing|er)|^(?:explanation|feedback|meta-information|instructor)|সমাধান|উত্তর"
)


@dataclass(frozen=True)
class Section:
    kind: Kind
    # What the heading says in brackets, such as "3 points, 5 cm".
    remark: Passage
    body: Passage
    # The heading's other words.
    title: str = ""
    # The letter or number of the part that the heading names.
    part: str = ""


def sections(file: str, text: str) -> list[Section]:
    """The first is the statement. A heading that mlgen does not know stays in the text."""
    # Word puts a space of its own after the # signs.
    lines = re.sub(r"(?m)^( *#+)\xa0", r"\1 ", text).split("\n")
    first = next((at for at, line in enumerate(lines) if line.strip()), 0)
    heads, level = [(Section("statement", Passage(file, 1), Passage(file, 1)), 0)], ""
    for heading, end, tag in _headings(file, lines):
        last, start = heads[-1][0].kind, heading.line - 1
        if head := _headed(heading, end + 1, start == first, last):
            heads.append((head, start))
            level = tag
        elif last in ("answer", "solution", "rubric") and tag <= level:
            raise heading.error(
                f"'{heading.text[:40]}' would be read as more of the {last} above it. Start a part "
                "with a heading such as ## Part b, or give this heading more # signs."
            )
    ends = [*(start for _, start in heads[1:]), len(lines)]
    found = [
        replace(head, body=head.body.with_text("\n".join(lines[head.body.line - 1 : end])))
        for (head, _), end in zip(heads, ends, strict=True)
    ]
    return [_statement(found), *(each for each in found if each.kind != "statement")]


def _statement(found: list[Section]) -> Section:
    """Its text may follow the title, or stand under ## Question further down."""
    pieces = [each for each in found if each.kind == "statement"]
    written = [each.body for each in pieces if each.body.text.strip()] or [pieces[-1].body]
    body = written[0]
    for later in written[1:]:
        gap = later.line - body.at(len(body.text)).line
        body = body.with_text(body.text + "\n" * gap + later.text)
    remark = next((each.remark for each in pieces if each.remark.text), pieces[0].remark)
    return Section("statement", remark, body, next((x.title for x in pieces if x.title), ""))


def _headings(file: str, lines: list[str]) -> Iterator[tuple[Passage, int, str]]:
    """Each with the number of its last line, and its level."""
    # A line of = in a formula is not an underline.
    reader = MarkdownIt("commonmark", {"html": False}).disable(["inline", "reference"])
    for token in reader.parse(blanked("\n".join(lines), "maths")):
        if token.type == "heading_open" and token.map and not token.level:
            end = token.map[1]
            # Only the line just above an underline is meant as its heading.
            place = end - 1 if token.markup.startswith("#") else end - 2
            heading = Passage(file, place + 1, lines[place]).tidied()
            is_alone = place == token.map[0]
            if is_alone or heading.text.lower().strip("*_: ") in _KINDS:
                yield heading.with_text(re.sub(r"^#+ ?| #+$", "", heading.text)), end, token.tag


def _headed(heading: Passage, next_line: int, is_first: bool, last: Kind) -> Section | None:
    words, body = heading.text.strip("*_: "), Passage(heading.file, next_line)
    part = _PART.match(words)
    letter = next(filter(None, part.groups()), "").lower() if part else ""
    words = words[part.end() :].strip(" :.-–—") if part else words
    if key := _key_section(heading.with_text(words), body, letter):
        return key
    title, said = split_heading(words, takes_a_bare_number=bool(part))
    if last == "numbers" and title.lower() in ("question", "problem", "text"):
        return Section("statement", heading.with_text(said), body)
    if part or is_first:
        return Section(
            "part" if part else "statement", heading.with_text(said), body, title, letter
        )
    near = get_close_matches(title.lower(), _KINDS, 1, 0.8)
    if near or (last in ("statement", "part") and _NAMED_FOR_THE_KEY.search(title.lower())):
        name = _KINDS[near[0]].title() if near else "Solution"
        raise heading.error(
            f"mlgen does not know the heading '{title[:40]}'. If students must not see what stands "
            f"under it, call it '{name}'. If they should, reword it, or write it in **bold**."
        )
    return None


def _key_section(heading: Passage, body: Passage, letter: str) -> Section | None:
    """Such as Solution, Solution to (a), or Answer (keep order)."""
    found = re.fullmatch(r"(.*?)(?: ?[(\[]([^()\[\]]{2,})[)\]])?", heading.text.lower())
    assert found
    name, said = found[1].strip("*_: "), found[2] or ""
    if (named := _FOR_A_PART.fullmatch(name)) and not letter:
        name, letter = named[1], named[2]
    if name not in _KINDS:
        return None
    if re.search(r"\d|bonus", said) and _KINDS[name] != "rubric":
        raise heading.error(f"put '{said}' in the heading of the question or its part.")
    return Section(_KINDS[name], heading.with_text(said), body, part=letter)
