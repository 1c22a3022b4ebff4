"""A shuffled exam, where a column is another question on each version."""

import re
import shutil

import pytest

from helpers import filling
from helpers.classroom import Classroom, answers_to, build_exam, lost, write_rows
from helpers.command_line import run
from mlgen import grade
from mlgen.marking.by_hand.grid_file import read_grid
from mlgen.model.grid import Heading
from mlgen.model.order import standard_label
from mlgen.support.errors import MlgenError

FAMILIES = ["cohen-kappa", "svd-low-rank", "kaplan-meier"]
ROSTER = "id,name,extra time\n1,Ada,\n2,Ben,\n3,Cy,25%\n"
SAT = {"1": "A", "2": "B", "3": "C"}
PERFECT = dict.fromkeys(SAT, 0)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shuffled") / "exam"
    options = {"versions": 3, "shuffle": True, "fillable": True, "layout": "flowing"}
    return build_exam(folder, ROSTER, families=FAMILIES, **options).folder


@pytest.fixture
def room(built, tmp_path):
    return Classroom(shutil.copytree(built, tmp_path / "exam"))


def rows(room, **letters):
    """Right answers, typed into the table that mlgen wrote."""
    empty = room.table("responses.csv")
    filled = [row | answers_to(room.papers[SAT[row["id"]]]) for row in empty]
    assert all(row.keys() == empty[0].keys() for row in filled)
    return [row | {"paper": letters.get(row["name"], SAT[row["id"]])} for row in filled]


def grid(room, **letters):
    """Full marks, by the maxima in the headings."""
    filled = room.table("points.csv")
    for row in filled:
        version, letter = [*row][2], SAT[row["id"]]
        row |= {x: found[1] for x in row if (found := re.search(rf"{letter}: max ([\d.]+)", x))}
        row[version] = letters.get(row["name"], letter)
    return room.write(filled, "grid.csv")


def own(room, letter, label):
    """What the version calls A's part."""
    return f"{room.papers[letter].order.index(int(label[0])) + 1}{label[1:]}"


def test_each_row_is_marked_by_its_own_version_and_compared_by_question(room):
    typed = rows(room)
    for row, letter in zip(typed[1:], "BC", strict=True):
        row[own(room, letter, "1a")] = "-77"
    marks = room.grade(typed, report=True, feedback=True)
    assert not any("earlier paper" in each for each in marks.notices)
    book = room.table("marks/gradebook.csv")
    assert [row["A:1a"] == "0" for row in book] == [False, True, True]
    assert all(len({row[x] for row in book}) == 1 for x in book[0] if re.match("A:[23]", x))
    report, titles = room.text("marks/report.pdf"), [x.title for x in room.papers["A"].exercises]
    assert "1a 33%" in report
    assert all(f"{n}. {title[:5]}" in report for n, title in enumerate(titles, 1))
    assert f"B has {str(room.papers['B'].order)[1:-1]}" in report
    assert "-77" in room.text("marks/feedback/2_Ben.pdf").replace("−", "-")


def test_the_marking_sheet_has_each_answer_under_its_own_column(room):
    for row in room.table("print/marking-sheet.csv"):
        columns = {x for x in row if x[0].isdigit() and row[x] and " " not in x}
        assert columns == answers_to(room.papers[row["id"]]).keys()


def test_a_missing_letter_is_found_and_a_wrong_one_goes_to_review(room):
    assert lost(room.grade(rows(room, Ben="", Cy="A"))) == {"1": 0, "2": 0, "3": None}
    assert "fit version C better than version A" in room.reasons()
    assert lost(room.settle({"decision": "ok"})) == PERFECT


def test_an_answer_under_another_versions_column_is_not_lost(room):
    typed = rows(room)
    stray = next(column for column, text in typed[1].items() if not text)
    assert lost(room.grade([typed[1] | {stray: "-"}])) == {"2": 0}
    assert lost(room.grade([typed[1] | {stray: "0.5"}])) == {"2": None}
    assert f"under {stray}, and version B has no such box" in room.reasons()


def test_answers_typed_in_the_order_of_a_go_to_review(room):
    paper = room.papers["B"]
    moved = {standard_label(x, paper.order): text for x, text in answers_to(paper).items()}
    typed = rows(room)
    typed[1] = {"id": "2", "name": "Ben", "paper": "B"} | moved
    assert lost(room.grade(typed))["2"] is None
    assert "typed in the order of version A" in room.reasons()


def test_a_filled_pdf_and_a_named_copy_need_no_letter(room):
    letter, sent = room.table("responses.csv")[2]["paper"], room.folder.parent / "sent"
    sent.mkdir()
    for name, source, version in (("2", "papers/B", "B"), ("3", "named-copies/3_Cy", letter)):
        content = (room.folder / f"{source}.pdf").read_bytes()
        answers = filling.by_pikepdf(content, answers_to(room.papers[version]))
        (sent / f"{name}.pdf").write_bytes(answers)
    (sent / "submissions.csv").write_text("file,id\n2.pdf,2\n3.pdf,3\n")
    assert lost(grade(room.folder, sent, feedback=False, report=False)) == {"2": 0, "3": 0}


def test_a_grid_goes_by_each_version_and_waits_for_a_missing_letter(room):
    assert lost(room.grade(points=grid(room, Ben=""))) == PERFECT | {"2": None}
    assert lost(room.settle({"decision": "ok"}))["2"] is None
    assert lost(room.settle({"paper": "B", "decision": "ok"})) == PERFECT


def test_a_grid_with_a_wrong_letter_is_not_taken(room):
    with pytest.raises(MlgenError, match="Correct these cells"):
        room.grade(points=grid(room, Ben="A"))


def test_a_row_for_everyone_must_name_its_version(room):
    room.override("*,3a,void,")
    with pytest.raises(MlgenError, match="Write A:3a or B:3a or C:3a"):
        room.grade(rows(room))
    room.override(f"*,B:{own(room, 'B', '3a')},void,", f"3,{own(room, 'C', '1a')},0,", "2,a:2a,0,")
    room.grade(rows(room))
    book = room.table("marks/gradebook.csv")
    assert [[x for x in row if x[0] == "A" and row[x] in ("", "0")] for row in book] == [
        ["A:3a"],
        ["A:2a", "A:3a"],
        ["A:1a", "A:3a"],
    ]


def test_an_override_never_goes_by_a_guessed_version(room):
    room.override("2,1a,0,")
    with pytest.raises(MlgenError, match="shuffled"):
        room.grade(rows(room)[:1])
    room.grade(rows(room, Ben="A"))
    room.settle({"paper": "A", "decision": "ok"})
    marks = room.grade(rows(room))
    assert [part.label for part in marks.students[1].parts if part.override] == ["1a"]


@pytest.mark.usefixtures("blank_pages")
@pytest.mark.parametrize("is_reprinted", [False, True])
def test_papers_are_marked_as_they_were_sat_before_or_after_shuffling(tmp_path, is_reprinted):
    options = {"families": FAMILIES, "versions": 3}
    before = build_exam(tmp_path / "exam", ROSTER, **options)
    typed = rows(before)
    maxima = [row | {[*row][2]: SAT[row["id"]]} for row in before.table("points.csv")]
    full = [row | {x: x.split()[-1][:-1] for x in [*row][3:]} for row in maxima]
    after = build_exam(before.folder, ROSTER, shuffle=True, update=True, **options)
    assert lost(after.grade(rows(after) if is_reprinted else typed)) == PERFECT
    points = grid(after) if is_reprinted else after.write(full, "grid.csv")
    assert lost(after.grade(points=points, forget=["filled.csv"])) == PERFECT


@pytest.mark.usefixtures("blank_pages")
def test_a_make_up_is_shuffled_too_and_takes_over_a_void(room):
    room.override(f"*,B:{own(room, 'B', '3a')},void,")
    room.grade(rows(room)[:2])
    run("makeup exam --versions 2 --jobs 1")
    later = Classroom(room.folder / "make-up")
    answers = answers_to(later.papers["B"]) | {own(later, "B", "1a"): "-77"}
    later.grade([{"id": "3", "paper": "B"} | answers])
    row = room.table("marks/gradebook.csv")[2]
    assert (row["sitting"], row["A:1a"], row["A:3a"]) == ("make-up", "0", "")


def test_a_grid_has_each_versions_maximum_and_rubric(tmp_path):
    heading = "1a (A: max 3; B: bonus max 1.5 rubric 2; C: max 2 only rubric 1)"
    path = write_rows(tmp_path / "grid.csv", [{"id": "1", heading: "a"}])
    assert read_grid(path, tmp_path, 0, False)[0].headings["1a"].versions == {
        "A": Heading(3),
        "B": Heading(1.5, 2),
        "C": Heading(2, 1, True),
    }
