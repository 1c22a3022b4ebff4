"""The README and the pages under docs/, with their examples."""

import re
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


class Block(NamedTuple):
    language: str
    text: str
    # The paragraph before it, which says under what name to save a file.
    introduction: str


def text_of(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def blocks(page):
    """Fenced and indented blocks, in order."""
    found, introduction = [], ""
    for token in tokens(page):
        if token.type == "inline":
            introduction = token.content
        elif token.type in ("fence", "code_block"):
            found.append(Block(token.info.strip(), token.content, introduction))
    return found


def inline(page, kind):
    return [each for token in tokens(page) for each in token.children or () if each.type == kind]


def without_runner(line):
    return re.sub(r"^\s*(\$ )?(pixi run )?", "", line)
