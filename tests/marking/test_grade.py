import csv
import json
import shutil
from datetime import date

import openpyxl
import pypdfium2
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from mlgen import MlgenError, grade, make_exam, make_homework
from mlgen.checks.marking import perfect_script, typed_script
from mlgen.cli import main
from mlgen.manifest import StoredPaper, read_manifest, write_manifest


def answers_to(paper):
    return {
        column: text
        for number, exercise in enumerate(paper.exercises, 1)
        for column, text in typed_script(exercise, number, perfect_script(exercise), 6).items()
    }


class Classroom:
    def __init__(self, folder):
        self.folder = folder
        self.manifest = read_manifest(folder)
        self.papers = {paper.cover.student.id: paper.read() for paper in self.manifest.papers}

    def perfect(self, owner, **about):
        return {"id": owner} | about | answers_to(self.papers[owner])

    def write(self, rows, name="filled.csv"):
        with (self.folder / name).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
            writer.writeheader()
            writer.writerows(rows)
        return self.folder / name

    def grade(self, rows, **options):
        return grade(
            self.folder, self.write(rows), **{"feedback": False, "report": False} | options
        )

    def override(self, *lines):
        (self.folder / "overrides.csv").write_text("\n".join(["id,part,points,note", *lines]))

    def table(self, name):
        with (self.folder / name).open(newline="", encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    def text(self, name):
        pages = pypdfium2.PdfDocument((self.folder / name).read_bytes())
        return " ".join(" ".join(page.get_textpage().get_text_range() for page in pages).split())


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    home = tmp_path_factory.mktemp("marking")
    roster = home / "roster.csv"
    roster.write_text("id,name,email\n007,Ada,ada@x.org\n008,রিনা,rina@x.org\n009,=Cy,cy@x.org\n")
    families = ["cohen-kappa", "svd-low-rank"]
    make_homework(roster=roster, families=families, seed="1", spares=1, out=home / "hw", jobs=1)
    return home / "hw"


@pytest.fixture
def room(built, tmp_path):
    return Classroom(shutil.copytree(built, tmp_path / "hw"))


def lost(marks):
    return {each.id: each.max_points - each.points for each in marks.students}


def test_the_empty_table_has_a_row_for_each_paper_and_a_column_for_each_blank(room):
    rows = room.table("responses.csv")
    assert list(rows[0]) == ["id", "name", "paper", *answers_to(room.papers["007"])]
    assert list(rows[0])[3:8] == ["1a", "1b", "1c", "2a.1", "2a.2"]
    assert [row["id"] or row["paper"] for row in rows] == ["007", "008", "009", "spare-1"]


def test_the_command_prints_only_json_and_lists_the_loose_ends(room):
    slip = room.papers["008"].exercises[0].parts[0].slips[0]
    rows = [room.perfect("007"), room.perfect("008") | {"1a": slip.answer}, {"id": "x", "1a": "1"}]
    arguments = ["grade", str(room.folder), "--responses", str(room.write(rows)), "--json"]
    result = CliRunner().invoke(main, [*arguments, "--no-feedback", "--no-report"])
    first, second = json.loads(result.stdout)
    assert first["points"] == first["max_points"] == room.papers["007"].points
    assert {"label": "1a", "points": 0, "slip": slip.name}.items() <= second["parts"][0].items()
    assert "row 4, id 'x'" in result.stderr
    assert "Missing (1): 009" in result.stderr


def test_a_workbook_that_dropped_zeros_and_made_a_date(room):
    row, book = room.perfect("007") | {"id": 7, "1a": date(2026, 3, 4)}, openpyxl.Workbook()
    for cells in (["Homework 3"], list(row), list(row.values())):
        book.active.append(cells)
    book.save(room.folder / "filled.xlsx")
    marks = grade(room.folder, room.folder / "filled.xlsx", feedback=False, report=False)
    assert lost(marks) == {"007": 1}
    (review,) = room.table("marks/review.csv")
    assert (review["id"], review["part"], review["typed"]) == ("007", "1a", "2026-03-04")
    assert room.table("marks/gradebook.csv")[0]["status"] == "to review"


def test_a_google_form_counts_the_latest_submission_however_it_is_sorted(room):
    right = {f"Q{name}: answer": text for name, text in answers_to(room.papers["007"]).items()}
    about = {"Email Address": "ADA@x.org", "Q1a: answer [Score]": "0 / 1"}
    late = {"Timestamp": "2026/03/04 1:05:00 PM GMT+6"} | about | right
    early = late | {"Timestamp": "2026/03/04 9:00:00 AM GMT+6", "Q1a: answer": "5"}
    marks = room.grade([late, early])
    assert lost(marks) == {"007": 0}
    assert marks.notices == ["007 has 2 submissions. The last, in row 2, counts."]


def test_a_microsoft_form_s_own_id_is_not_the_student_s(room):
    about = {"ID": "7", "Start time": "", "Completion time": "3/4/26 9:00:00", "Email": "anonymous"}
    row = about | {"ID2": "008", "Points - 1a": "0"} | answers_to(room.papers["008"])
    assert lost(room.grade([row])) == {"008": 0}


def test_spares_by_name_or_code_and_strangers_stay_out_of_the_uploads(room):
    spare = room.papers["spare-1"]
    rows = [
        room.perfect("spare-1", id="007", paper=spare.code.lower()),
        room.perfect("spare-1", id="visitor", paper="Spare 1"),
        room.perfect("008", paper="nonsense"),
    ]
    marks = room.grade(rows)
    assert lost(marks) == {"007": 0, "visitor": 0}
    assert [stray.id for stray in marks.unknown] == ["008"]
    assert [row["ID number"] for row in room.table("marks/moodle.csv")] == ["007"]


def test_superseded_and_dropped_papers_can_be_marked(room):
    earlier = replace(room.papers["spare-1"], student=room.papers["007"].student, role="student")
    room.manifest.superseded.append(StoredPaper.of(replace(earlier, code="OLD1")))
    for index, owner in ((1, "008"), (2, "009")):
        room.manifest.papers[index] = StoredPaper.of(replace(room.papers[owner], dropped=True))
    write_manifest(room.manifest, room.folder / "manifest.json")
    marks = room.grade([room.perfect("spare-1", id="007", paper="OLD1"), room.perfect("008")])
    assert (lost(marks), marks.missing) == ({"007": 0, "008": 0}, [])


@pytest.mark.parametrize("versions", [1, 2])
def test_an_exam_needs_the_version_only_if_it_has_several(tmp_path, versions):
    make_exam(families=["cohen-kappa"], seed="1", versions=versions, out=tmp_path / "exam", jobs=1)
    room = Classroom(tmp_path / "exam")
    last = list(room.papers)[-1]
    marks = room.grade([room.perfect(last, id="x", paper=last.lower()), room.perfect("A", id="y")])
    assert lost(marks) == ({"x": 0, "y": 0} if versions == 1 else {"x": 0})


def test_overrides_change_void_and_survive(room):
    rows = [room.perfect("007") | {"1b": "?"}, room.perfect("008") | {"1a": "9"}]
    room.override('7,1b,"1,5",Half right', "*,1a,void,", "008,1a,1,", "009,2,full,", "008,1c,,")
    before = (room.folder / "overrides.csv").read_bytes()
    for _ in range(2):
        marks = room.grade(rows)
        assert lost(marks) == {"007": 1.5, "008": 0, "009": 5}
        assert {each.max_points for each in marks.students} == {room.papers["007"].points - 1}
    assert (room.folder / "overrides.csv").read_bytes() == before
    assert (room.table("marks/review.csv"), marks.missing) == ([], [])


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("nobody,1a,1", "no row"),
        (",1a,1", "no id"),
        ("007,9a,1", "no part 9a"),
        ("007,2a.1,1", "not a part"),
        ("007,1a,7", "worth 1"),
        ("007,1a,-1", "not a mark"),
        ("007,1a,1/2", "not a mark"),
        ("007,1,1", "name a part"),
    ],
)
def test_a_bad_override_names_its_row_and_writes_nothing(room, line, complaint):
    room.override(line)
    with pytest.raises(MlgenError, match=f"row 2.*{complaint}"):
        room.grade([room.perfect("007")])
    assert not (room.folder / "marks").exists()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "no header"),
        ("who,1a\n007,1", "no header"),
        ("id,1a,Q1a\n007,1,2", "two columns"),
        ("id,1a,1b\n007,0,49,0,5", "row 2 has more cells"),
        ("id,1a\nnobody,1", "no row that can be marked"),
    ],
)
def test_a_bad_table_is_refused(room, content, complaint):
    (room.folder / "bad.csv").write_text(content)
    with pytest.raises(MlgenError, match=complaint):
        grade(room.folder, room.folder / "bad.csv")


def test_a_lost_column_is_reported(room):
    row = room.perfect("007")
    del row["1b"]
    assert "no column 1b" in room.grade([row]).notices[0]


def test_uploads_have_one_maximum_and_no_formulas(room):
    room.override("009,1b,void")
    room.grade([room.perfect("007"), room.perfect("009"), room.perfect("008") | {"1a": "=A1+1"}])
    possible, ada, cy, _ = room.table("marks/canvas.csv")
    *about, title = ada
    assert about == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    assert (ada["ID"], ada["SIS User ID"], cy["Student"]) == ("", "007", "'=Cy")
    assert possible[title] == ada[title] == cy[title] == f"{room.papers['007'].points:g}"
    assert room.table("marks/review.csv")[0]["typed"] == "'=A1+1"


def test_feedback_and_report_print_whatever_was_typed(room):
    slip = room.papers["007"].exercises[0].parts[0].slips[0]
    odd = {"1a": slip.answer, "2b": "<b>$\\frac{</b> \U0010fffd" + "x" * 500}
    room.override("007,1b,2,Show your <working>")
    room.grade([room.perfect("009")], feedback=True)
    room.grade([room.perfect("007") | odd, room.perfect("008")], feedback=True, report=True)
    assert {path.name for path in (room.folder / "marks/feedback").iterdir()} == {
        "007_Ada.pdf",
        "008_rina.pdf",
    }
    feedback = room.text("marks/feedback/007_Ada.pdf")
    for words in ("you counted only", "<b>$\\frac{</b> ?", "yet to mark", "Show your <working>"):
        assert words in feedback
    assert "1 student (50%) in exercise 1" in room.text("marks/report.pdf")
