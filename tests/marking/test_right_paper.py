import pytest

from helpers.classroom import FAMILIES, answers_to, build, build_exam, lost
from mlgen import MlgenError

FULL = {"007": 0, "008": 0, "009": 0}


@pytest.mark.parametrize("redrawn", [1, 2])
def test_answers_to_a_paper_that_was_since_redrawn_are_marked_on_it(room, redrawn):
    after = room.rebuild(redraw=redrawn)
    marks = after.grade([*room.everyone()[:2], after.perfect("009")])
    assert lost(marks) == FULL
    codes = [room.papers["007"].code, room.papers["008"].code, after.papers["009"].code]
    assert [student.paper for student in marks.students] == codes


def test_a_table_read_before_a_redraw_stays_with_the_papers_of_its_day(room):
    row = room.perfect("007") | {"1a": "0.123", "1b": "0.456", "1c": "0.789"}
    [before] = room.grade([row]).students
    [after] = room.rebuild(redraw=1).grade().students
    assert (after.paper, after.points, after.status) == (before.paper, before.points, "marked")


def test_answers_follow_their_questions_to_a_paper_in_another_order(room):
    after = room.rebuild(families=FAMILIES[::-1], update=True)
    marks = after.grade(room.everyone())
    assert lost(marks) == FULL
    assert marks.students[0].paper == after.papers["007"].code


def test_a_shorter_earlier_paper_is_not_scaled_up_unseen(room):
    room.grade([room.perfect("007")])
    after = room.rebuild(families=[*FAMILIES, "cuped"], update=True)
    assert lost(after.grade([after.perfect("008")], "late.csv")) == {"007": None, "008": 0}
    assert "out of" in after.reasons()
    rest = {k: text for k, text in after.perfect("007").items() if k == "id" or k[0] == "3"}
    assert lost(after.grade([rest], "rest.csv")) == {"007": 0, "008": 0}


@pytest.mark.parametrize(("home", "reason"), [(".", "assignment week-2"), ("far", "nobody")])
def test_another_week_s_table_is_refused(room, tmp_path, home, reason):
    (tmp_path / home).mkdir(exist_ok=True)
    other = build(tmp_path / home / "week-2", families=FAMILIES, name="week-2")
    with pytest.raises(MlgenError, match=reason):
        room.grade(other.everyone())
    assert not (room.folder / "marks").exists()
    assert not (room.folder / "marking.json").exists()
    assert len(room.grade(other.everyone(), trust=True).students) == 3


def test_one_row_from_another_week_is_held(room, tmp_path):
    other = build(tmp_path / "week-2", families=FAMILIES, name="week-2")
    marks = room.grade([*room.everyone()[:2], other.perfect("009")])
    assert lost(marks) == FULL | {"009": None}
    assert "week-2" in room.reasons()


def test_answers_to_papers_that_were_replaced_are_refused(room):
    after = room.rebuild(families=FAMILIES, seed="2", force=True)
    with pytest.raises(MlgenError, match="replaced/1"):
        after.grade(room.everyone())


@pytest.mark.parametrize("typed", ["B", "b", "Form B", "(B)", "version: b", "B)", "Variante B", ""])
def test_a_version_however_it_is_written_or_if_the_answers_show_it(versions, typed):
    assert lost(versions.grade([versions.perfect("B", id="007", paper=typed)])) == {"007": 0}


def test_no_version_and_answers_that_show_none_are_held(versions):
    empty = dict.fromkeys(answers_to(versions.papers["A"]), "")
    assert lost(versions.grade([{"id": "007"} | empty | {"1a": "0.111"}])) == {"007": None}
    assert versions.settle({"paper": "b"}).students[0].paper == versions.papers["B"].code


def test_the_wrong_letter_is_held_since_it_may_be_copying(versions):
    rows = [versions.perfect("B", id="007", paper="A"), versions.perfect("B", id="008", paper="B")]
    assert lost(versions.grade(rows)) == {"007": None, "008": 0}
    [row] = versions.table("marks/review.csv")
    assert (row["id"], row["paper"]) == ("007", "B")
    assert "fit version B better than version A" in row["why"]
    assert versions.uploaded() == ["008"]
    assert lost(versions.settle({"decision": "ok"})) == {"007": 0, "008": 0}
    assert lost(versions.grade(rows)) == {"007": 0, "008": 0}


def test_the_instructor_may_keep_the_letter_that_was_given(versions):
    versions.grade([versions.perfect("B", id="007", paper="A")])
    [student] = versions.settle({"paper": "A", "decision": "OK"}).students
    assert student.status == "marked"
    assert student.points < student.max_points / 2


@pytest.mark.parametrize("gives_code", [True, False])
def test_a_classmate_s_answers_are_held_and_get_no_feedback(room, gives_code):
    copied = room.perfect("008", id="007", paper=room.papers["008"].code * gives_code)
    marks = room.grade([copied, room.perfect("008")], feedback=True)
    assert lost(marks) == {"007": None, "008": 0}
    assert marks.students[0].paper == room.papers["007"].code
    assert [path.name for path in (room.folder / "marks/feedback").iterdir()] == ["008_rina.pdf"]


def test_one_spare_for_two_students_is_held(room):
    rows = [room.perfect("spare-1", id=name, paper="spare-1") for name in ("007", "008")]
    assert lost(room.grade(rows)) == {"007": None, "008": None}


def test_a_long_script_that_fits_nothing_is_held_but_one_constant_is_just_wrong(tmp_path):
    families = ["cohen-kappa", "hoeffding-bound", "two-proportion-z-test", "bayes-rule"]
    (tmp_path / "far").mkdir()
    here = build_exam(tmp_path / "exam", families=families)
    other = build_exam(tmp_path / "far/exam", families=families, seed="2")
    blanks = (b for e in here.papers["A"].exercises for p in e.parts for b in p.blanks)
    columns = zip(answers_to(here.papers["A"]), blanks, strict=True)
    constant = {column: "-77" * (blank.kind == "number") for column, blank in columns}
    rows = [here.perfect("A", id="a"), other.perfect("A", id="b"), {"id": "c"} | constant]
    assert lost(here.grade(rows)) == {"a": 0, "b": None, "c": here.papers["A"].points}


def test_a_class_that_agrees_on_another_exam_s_key_is_refused_despite_coincidences(tmp_path):
    families = ["cohen-kappa", "cuped", "adam", "bayes-rule"]
    (tmp_path / "far").mkdir()
    here = build_exam(tmp_path / "exam", families=families)
    other = build_exam(tmp_path / "far/exam", families=families, seed="2")
    with pytest.raises(MlgenError, match="fit nobody"):
        here.grade([other.perfect("A", id=name) for name in "abc"])


@pytest.mark.parametrize("were_swapped", [True, False])
def test_a_classmate_s_paper_counts_only_if_the_instructor_types_its_code(room, were_swapped):
    code = room.papers["008"].code
    room.grade([room.perfect("008", id="007", paper=code), room.perfect("008")])
    marks = room.settle({"paper": code} if were_swapped else {"decision": "ok"})
    assert marks.students[0].paper == (code if were_swapped else room.papers["007"].code)


def test_the_summary_names_a_void_part_and_an_inferred_version(versions):
    versions.override("*,1a,void")
    said = " ".join(versions.grade([versions.perfect("B", id="007")]).notices)
    assert "out of the maximum: 1a." in said
    assert "the answers show: 007 (B)." in said


def test_wrong_options_are_no_sign_of_the_stated_version(tmp_path, blank_pages):
    exam = build_exam(tmp_path / "exam", format="choice", versions=2)
    keys = {name: answers_to(paper) for name, paper in exam.papers.items()}
    telling = [column for column, text in keys["B"].items() if text != keys["A"][column]]
    typed = {c: min({*"abc"} - {keys[x][c].lower() for x in "AB"}) for c in telling[4:]}
    rows = [{"id": x, "paper": x} | keys["B"] | typed for x in "AB"]
    assert [bool(each.doubts) for each in exam.grade(rows).students] == [True, False]


def test_a_review_list_may_be_saved_as_excel_s_plain_csv(room):
    room.grade([room.perfect("007") | {"1a": "sqrt(2)"}])
    [row] = room.table("marks/review.csv")
    row |= {"points": "0,5", "note": "Très bien"}
    text = "\r\n".join(";".join(f'"{cell}"' for cell in each) for each in (row, row.values()))
    (room.folder / "marks/review.csv").write_bytes(text.encode("cp1252", "replace"))
    part = room.grade().students[0].parts[0]
    assert (part.points, part.note) == (0.5, "Très bien")
