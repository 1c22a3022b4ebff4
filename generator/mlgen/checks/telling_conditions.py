"""Words of a question that appear only when a step has some value, and so tell that value."""

import re
from collections.abc import Iterator

from mlgen.families.family import Family
from mlgen.languages import ENGLISH
from mlgen.support.format_versions import read_utf8

_ON_PAPER = re.compile(r"^## (?:statement|formulas|parts) *$.*?(?=^## |\Z)", re.M | re.S)
_TAG = re.compile(r"\{[{%].*?[%}]\}", re.S)
# Whether a step exists, and how long it is, follow from the form of the givens.
_TESTED_STEP = re.compile(
    r"\b(?:el)?if\b.*?\bstep\.(\w+)\b(?!(?:\[\w+\])* *(?:is (?:not )?\w*defined|\| *length))", re.S
)


def telling_conditions(family: Family) -> Iterator[str]:
    """These may never vary in drawn variants, and still tell an answer for a user's own numbers."""
    path = family.listing.wording_path(ENGLISH)
    source = read_utf8(path)
    for section in _ON_PAPER.finditer(source):
        for tag in _TAG.finditer(source, *section.span()):
            if step := _TESTED_STEP.search(tag[0]):
                line = source.count("\n", 0, tag.start()) + 1
                yield (
                    f"{path}, line {line}: the question's words depend on step.{step[1]}, so they "
                    "may tell a student its value; print them always, or let the givens decide"
                )
