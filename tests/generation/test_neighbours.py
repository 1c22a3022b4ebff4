from itertools import pairwise
from pathlib import Path

import pytest

from helpers.classroom import build_exam
from mlgen.model.acceptance import accepts
from mlgen.model.exercise import Blank
from mlgen.questions.shared_answers import OtherVersion, least_shared

pytestmark = pytest.mark.usefixtures("blank_pages")

FAMILIES = ["kaplan-meier", "knn", "roc-average-precision"]
QUESTION = """# Boxes
There are {{ n }} boxes of {{ k }}.
## Numbers
n = 1 to 3
k = 11 to 99
## Part a (1 point)
How many lids and boxes?
### Answer
both = 2 * n
## Part b (1 point)
How many things?
### Answer
things = n * k
"""


def shared_by_neighbours(room):
    def number(blank):
        return next(each.number for each in blank.options if each.value == blank.answer)

    found = []
    for one, other in pairwise(room.manifest.papers):
        for (column, a, _), (_, b, _) in zip(one.blanks(), other.blanks(), strict=True):
            if a.is_lettered:
                found += [column] * (number(a) == number(b))
            elif a.is_numeric and (accepts(a, b.answer) or accepts(b, a.answer)):
                found.append(column)
    return found


@pytest.mark.parametrize("style", ["worked", "choice", "quick"])
def test_no_answer_is_right_on_the_next_version(tmp_path, style):
    options = {"families": FAMILIES, "count": 3, "format": style, "versions": 4}
    assert shared_by_neighbours(build_exam(tmp_path / "exam", **options)) == []


def test_nor_in_a_question_file_with_few_answers(tmp_path):
    Path("boxes.md").write_text(QUESTION)
    options = {"families": (), "exercise": [{"file": "boxes.md"}], "versions": 8}
    assert shared_by_neighbours(build_exam(tmp_path / "exam", **options)) == []


def test_versions_that_come_later_are_kept_apart_too_and_a_keeps_its_numbers(tmp_path):
    alone = build_exam(tmp_path / "later", families=FAMILIES).papers["A"]
    later = build_exam(tmp_path / "later", families=FAMILIES, versions=3).papers
    assert later["A"] == alone
    Path("other").mkdir()
    assert build_exam(tmp_path / "other/once", families=FAMILIES, versions=3).papers == later


def test_a_box_that_never_varies_is_soon_given_up():
    def boxes(number):
        return {("a", 0): Blank("count", "", 7, 0, ""), ("b", 0): Blank("count", "", number, 0, "")}

    draws = iter([1, *range(1, 80)])
    assert least_shared([OtherVersion(boxes(1), True)], boxes, draws) == 2
    assert next(draws) == 15
