"""A right-to-left name keeps the order of its words wherever it is printed."""

from contextlib import closing

import pypdfium2
import pytest

import mlgen
from mlgen.marking.reports.printing import legible
from mlgen.render.direction import isolated
from mlgen.render.names import printable

# The first name, a Latin middle name and the surname. Each has a letter that no other word has.
NAMES = [("דנה Þor ברקן", "דÞק"), ("ليلى Þor حداد", "يÞح")]


def left_edges(pdf, letters):
    """Of these letters, for each time that they are printed on the first page."""
    with closing(pypdfium2.PdfDocument(pdf)) as document:
        page = document[0].get_textpage()
        found = {letter: [] for letter in letters}
        for at in range(page.count_chars()):
            left, bottom, *_ = page.get_charbox(at)
            found.get(chr(pypdfium2.raw.FPDFText_GetUnicode(page, at)), []).append((bottom, left))
    return [[left for _, left in each] for each in zip(*map(sorted, found.values()), strict=True)]


@pytest.mark.parametrize(("name", "letters"), NAMES, ids=["Hebrew", "Arabic"])
def test_the_first_name_is_furthest_right(tmp_path, name, letters):
    if not printable(name):
        pytest.skip("no font has this script")
    (tmp_path / "class.csv").write_text(f"id,name\n700,{name}", "utf-8")
    mlgen.make_homework(roster=tmp_path / "class.csv", families="cohen-kappa", out=tmp_path / "hw")
    for file, times in (("papers", 2), ("keys", 2), ("marking-sheet", 1)):
        edges = left_edges(tmp_path / f"hw/print/{file}.pdf", letters)
        assert len(edges) == times
        assert all(first > middle > last for first, middle, last in edges), file
    assert "?" not in legible(name.replace(" ", "\u200c"))


def test_most_words_set_the_direction():
    assert isolated("Dana Lee") == "Dana Lee"
    assert isolated("Lee דנה ברקן") == "\u2067Lee דנה ברקן\u2069"
    assert isolated("Dana ברקן") == "\u2066Dana ברקן\u2069"
