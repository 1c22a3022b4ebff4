"""Each upload goes to a small imitation of its importer, and is judged by what that stores."""

import csv
import io
import random
import re
from pathlib import Path

import openpyxl
import pytest

from mlgen.marking.uploads.canvas import canvas_upload
from mlgen.marking.uploads.filling import Gradebook, filled_gradebook
from mlgen.marking.uploads.moodle import moodle_upload
from mlgen.marking.uploads.titles import column_title
from mlgen.marking.uploads.totals import Total
from mlgen.model.paper import Student
from mlgen.roster.ids import id_from_name
from mlgen.roster.reader import read_roster
from mlgen.support.errors import MlgenError

ROSTERS = Path(__file__).parents[1] / "samples/rosters"
SAMPLES = {
    "canvas": "canvas_gradebook.csv",
    "moodle": "moodle_grades.csv",
    "brightspace": "brightspace_grades.csv",
    "blackboard": "blackboard_gradecenter.xls",
}
# The platforms' own records of the students in the samples.
USERS = [
    {"id": str(7001 + at), "number": number, "login": login, "name": name}
    | {"email": f"{login}@example.edu"}
    for at, (number, login, name) in enumerate(
        [
            ("00417", "achow17", "অনন্যা চৌধুরী"),
            ("00982", "xlin82", "晓雯 林"),
            ("20315", "znunez15", "Zoé Núñez Peña"),
            ("20488", "soharr88", "Siobhan O'Harrow"),
            ("00051", "sokafor51", "Sam Okafor"),
            ("31007", "sokafor07", "Sam Okafor"),
        ]
    )
]
ZOE, SAM = Student("20315", "Zoé Núñez Peña"), Student("00051", "Sam Okafor")
MOODLE = "First name,Last name,ID number,Institution,Department,Email address"


class ImportStoppedError(Exception):
    pass


def table(content, encoding="utf-8-sig", **dialect):
    return list(csv.reader(io.StringIO(content.decode(encoding), newline=""), **dialect))


def user(field, value):
    return next((each["login"] for each in USERS if value and each[field] == value), None)


def into_canvas(content, course=None):
    """The course's assignments by id, each with its title, maximum and marks."""
    course = {} if course is None else course
    header, *rows = table(content)
    assert header[:5] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    dropped = "(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)"
    for heading in (each for each in header[5:] if not re.search(dropped, each)):
        at, numbered = header.index(heading), re.fullmatch(r"(.*)\s\((\d+)\)", heading)
        known = [key for key, each in course.items() if each["title"] == heading]
        if numbered and numbered[2] in course:
            known = [numbered[2]]
        new = {"title": numbered[1] if numbered else heading, "max": None, "marks": {}}
        assignment = course[known[0]] if known else course.setdefault(f"new{len(course)}", new)
        for row in rows:
            if "Points Possible" in row[0]:
                assignment["max"] = float(row[at]) if row[at] else assignment["max"]
                continue
            tries = (user("id", row[1]), user("number", row[2]), user("login", row[3]))
            if who := next(filter(None, tries), user("name", row[0])):
                assignment["marks"][who] = float(row[at]) if row[at] else None
    return course


def into_moodle(content, heading="Email address", field="email"):
    header, *rows = table(content)
    marks, who = {}, None
    for row in rows:
        if value := row[header.index(heading)]:  # else it stays with the student above
            who = user(field, value)
        if not who or not re.fullmatch(r"[\d.]+", row[-1]) or float(row[-1]) > 100:
            raise ImportStoppedError
        marks[who] = float(row[-1])
    return marks


def into_brightspace(content):
    header, *rows = table(content)
    assert header[:2] + header[3:] == ["OrgDefinedId", "Username", "End-of-Line Indicator"]
    assert header[2].startswith("Homework 1 Points Grade")
    assert all(row[3] == "#" and user("number", row[0][1:]) == row[1][1:] for row in rows)
    return {row[1][1:]: float(row[2]) for row in rows}


def into_blackboard(content):
    header, *rows = table(content, "utf-16", delimiter="\t")
    assert [each.partition("|")[2] for each in header if "[" in each] == ["550101"]
    return {user("login", row[2]): float(row[-1]) for row in rows}


def stored(platform, content):
    if platform != "canvas":
        return globals()[f"into_{platform}"](content)
    course = into_canvas(content, {"88101": {"title": "Homework 1", "max": 10, "marks": {}}})
    assert [each["max"] for each in course.values()] == [10]
    return course["88101"]["marks"]


def named_only(name, suffix=""):
    return Student(id_from_name(name) + suffix, name)


@pytest.fixture
def fill(tmp_path):
    def fill(source, totals=None, held=(), column="Homework 1", asked=None, out_of_there=None):
        path = ROSTERS / SAMPLES[source] if source in SAMPLES else tmp_path / "download.csv"
        if source not in SAMPLES:
            path.write_text(source, "utf-8")
        totals = [Total(ZOE, 3, 6)] if totals is None else totals
        return filled_gradebook(Gradebook(path, asked, out_of_there), totals, held, column, 6)

    return fill


def sample(platform):
    encoding = "utf-16" if platform == "blackboard" else "utf-8-sig"
    return (ROSTERS / SAMPLES[platform]).read_text(encoding)


def test_each_assignment_has_a_canvas_column_of_its_own():
    assignments = [
        ("Homework", "homework", "homework"),
        ("Homework", "week-1", "week-1"),
        ("Homework", "week-2", "week-2"),
        ("Homework", "week-2", "resit"),
        ("Homework", "homework", "w1"),
        ("Homework", "homework", "w2"),
        *((title, title, "x") for title in ("Final Score", "Final Grade", "Override Status")),
        *((title, title, title) for title in ("Quiz (1)", "Quiz (2)", "Section", "ID", "=1+1")),
        ("Homework", "Current Points", "current-points"),
        *(("T" * 300 + end, "", "") for end in "12"),
    ]
    course = {"1": {"title": "Essay", "max": 20, "marks": {}}}
    for points, about in enumerate(assignments):
        title = column_title(*about)
        assert len(title) < 250
        into_canvas(canvas_upload([Total(ZOE, points, 20)], title, 20), course)
        assert [*course.values()][-1] == {"title": title, "max": 20, "marks": {"znunez15": points}}
    assert len(course) == len(assignments) + 1


@pytest.mark.parametrize(
    ("about", "title"),
    [
        (("Midterm", "Midterm", "midterm"), "Midterm"),
        (("Week 1", "week-1", "week-1"), "Week 1"),
        (("Homework", "week-1", "week-1"), "Homework - week-1"),
        (("Exam", "exam", "resit"), "Exam - resit"),
        (("পরীক্ষা ১", "পরীক্ষা ১", "পরীক্ষা-১"), "পরীক্ষা ১"),
    ],
)
def test_a_title_says_no_more_than_it_must(about, title):
    assert column_title(*about) == title


def test_a_voided_part_is_scaled_and_no_mark_erases_nothing():
    totals = [Total(ZOE, 1, 6), Total(SAM, 2, 4), Total(Student("00417", None), 0, 0)]
    course = {"1": {"title": "H", "max": 6, "marks": {"achow17": 5}}}
    into_canvas(canvas_upload(totals, "H", 6), course)
    into_canvas(canvas_upload([], "H", 0), course)
    marks = {"achow17": 5, "znunez15": 1, "sokafor51": 3}
    assert course == {"1": {"title": "H", "max": 6, "marks": marks}}
    content = moodle_upload(totals, "H").content
    assert into_moodle(content, "ID number", "number") == {"znunez15": 16.67, "sokafor51": 50}
    assert table(content)[0] == ["ID number", "Email address", "Username", "Full name", "H (%)"]
    assert into_moodle(moodle_upload([], "H").content) == {}


def test_an_id_that_stands_in_for_a_number_is_not_sent_as_one():
    students = [
        Student("20315", "A", {"canvas_id": "20315"}),
        Student("20488", "B", {"login": "20488"}),
        Student("xlin82@example.edu", "C"),
        named_only("D"),
    ]
    totals = [Total(each, 1, 6) for each in students]
    assert into_canvas(canvas_upload(totals, "H", 6))["new0"]["marks"] == {}
    for total in totals:
        assert table(moodle_upload([total], "H").content)[1][0] == ""
    assert into_moodle(moodle_upload(totals[2:3], "H").content) == {"xlin82": 16.67}


def test_canvas_is_not_left_to_choose_between_namesakes():
    first, second = named_only("Sam Okafor"), named_only("Sam Okafor", "-2")
    totals = [Total(second, 1, 6), Total(named_only(ZOE.name), 2, 6)]
    content = canvas_upload(totals, "H", 6, classmates=[first])
    assert into_canvas(content)["new0"]["marks"] == {"znunez15": 2}


def test_whichever_id_moodle_is_given_it_stores_the_right_marks_or_stops():
    rng = random.Random(0)
    fields = {"ID number": "number", "Email address": "email", "Username": "login"}
    for _ in range(200):
        totals = []
        for points, each in enumerate(USERS):
            accounts = {kind: each[kind] for kind in ("email", "login") if rng.random() < 0.8}
            fallback = next(iter(accounts.values()), id_from_name(each["name"]))
            identity = each["number"] if rng.random() < 0.8 else fallback
            totals.append(Total(Student(identity, each["name"], accounts), points, 100))
        notices = "".join(moodle_upload(totals, "H").notices)
        right = {
            each["login"]: total.points
            for each, total in zip(USERS, totals, strict=True)
            if f"({total.student.id})" not in notices
        }
        results = []
        for heading, field in fields.items():
            try:
                results.append(into_moodle(moodle_upload(totals, "H").content, heading, field))
            except ImportStoppedError:
                continue
        assert results
        assert all(each == right for each in results)


@pytest.mark.parametrize("platform", SAMPLES)
@pytest.mark.parametrize("roster", SAMPLES.values())
def test_any_platforms_roster_fills_any_platforms_download(fill, platform, roster):
    students = {each.id: each for each in read_roster(ROSTERS / roster).students}
    marks = {"00982": (6, 6), "20315": (1, 6), "00051": (2, 4), "31007": (0, 6), "20488": (0, 0)}
    totals = [Total(students[number], *mark) for number, mark in marks.items()]
    totals.append(Total(Student("999", "Gone Away"), 1, 6))
    maximum = 10 if platform == "moodle" else None
    filled = fill(platform, totals, [students["00417"]], "homework-01", out_of_there=maximum)
    assert filled.file_name == f"{platform}-filled{Path(SAMPLES[platform]).suffix}"
    right = {"xlin82": 10, "znunez15": 1.67, "sokafor51": 5, "sokafor07": 0}
    assert stored(platform, filled.content) == right
    notices = "\n".join(filled.notices)
    assert re.search(r"\(20315\) from 8.50? to 1.67", notices)
    assert re.search(r"In review.*\(00417\) 8.5", notices)
    assert re.search(r"Not in .*Gone Away", notices)


def test_an_unchanged_mark_is_no_news_and_an_excused_student_stays_so(fill):
    filled = fill("canvas", [Total(ZOE, 5.1, 6), Total(Student("20488", None), 1, 6)])
    assert stored("canvas", filled.content) == {"znunez15": 8.5}
    assert filled.notices[1:] == ["Not in canvas-filled.csv, as they are excused: 20488."]


@pytest.mark.parametrize("asked", ["Midterm", "midterm", "Midterm (88102)"])
def test_an_asked_column_is_filled_to_its_own_maximum(fill, asked):
    course = {"88102": {"title": "Renamed since", "max": 50, "marks": {}}}
    into_canvas(fill("canvas", asked=asked).content, course)
    assert course == {"88102": {"title": "Renamed since", "max": 50, "marks": {"znunez15": 25}}}


def test_a_canvas_assignment_with_a_reserved_title_gets_its_marks(fill):
    filled = fill(sample("canvas").replace("Homework 1", "Final Grade"), column="Final-Grade")
    assert stored("canvas", filled.content) == {"znunez15": 5}


def test_a_canvas_column_without_its_id_keeps_its_maximum(fill):
    filled = fill(sample("canvas").replace(" (88101)", ""))
    assert stored("canvas", filled.content) == {"znunez15": 5}


def test_a_new_column_is_added_only_where_it_would_be_graded(fill):
    new = {"title": "Homework 2", "max": 6, "marks": {"znunez15": 3}}
    assert into_canvas(fill("canvas", column="Homework 2").content) == {"new0": new}
    content = fill("moodle", column="Homework 2").content
    assert (table(content)[0][-1], into_moodle(content)) == ("Homework 2 (%)", {"znunez15": 50})
    again = sample("moodle").replace("Assignment: Homework 1", "Homework 2 (%)")
    assert into_moodle(fill(again, column="Homework 2").content) == {"znunez15": 50}
    for platform in ("brightspace", "blackboard"):
        with pytest.raises(MlgenError, match=r"called 'Homework 2'. It has 'Homework 1'"):
            fill(platform, column="Homework 2")


@pytest.mark.parametrize("column", ["Homework", "Homework 1 - hw1"])
def test_a_similar_column_is_neither_taken_nor_doubled(fill, column):
    with pytest.raises(MlgenError, match="but there is 'Homework 1'"):
        fill("canvas", column=column)
    assert table(fill("canvas", column=column, asked=column).content)[0][-1] == column


@pytest.mark.parametrize(
    ("platform", "old", "new", "options", "message"),
    [
        (
            "canvas",
            "",
            "",
            {"asked": "Midtrem"},
            "called 'Midtrem'. It has 'Homework 1', 'Midterm'",
        ),
        ("canvas", "", "", {"asked": "Final Score"}, "no column is called"),
        ("canvas", "Midterm", "homework 1", {}, r"could be .*88101.* or .*88102"),
        ("canvas", " (88101)", "（88101）", {}, "but there is"),
        ("canvas", ",10.00,", ",,", {}, "--column-max"),
        ("canvas", ",10.00,", ",0.00,", {}, "is out of 0"),
        ("canvas", "", "", {"out_of_there": 6}, "out of 10, not 6"),
        ("canvas", "Student,ID", "Who,ID", {}, "is not a gradebook"),
        ("canvas", "20315", "55555", {}, "none of the marked students"),
        ("canvas", "31007", "20315", {}, "row 9 .* another person"),
        ("moodle", "", "", {}, "--column-max"),
        ("moodle", "", "", {"out_of_there": 6}, "has a mark of 8.5"),
        ("moodle", "", "", {"out_of_there": float("nan")}, "above 0"),
        ("moodle", "Assignment:", "Resit:", {}, "but there is 'Resit: Homework 1'"),
        ("moodle", "1 (Real)", "1 (Percentage)", {}, "does not show points"),
        ("moodle", "8.50", "Good", {}, "does not show points"),
        ("brightspace", "<Numeric", "<PassFail", {}, "does not show points"),
        ("brightspace", "Points Grade", "Weighted Grade", {}, "does not show points"),
        ("brightspace", "Homework", "+Homework", {}, "like a spreadsheet formula"),
        ("brightspace", "OrgDefinedId,Username", "A,B", {}, "no usernames or ids"),
        ("blackboard", "10 Score", "10 Percentage", {}, "does not show points"),
        ("blackboard", "10 Score", "up to 10 Score", {}, "is calculated"),
    ],
)
def test_what_could_land_wrongly_is_refused(fill, platform, old, new, options, message):
    with pytest.raises(MlgenError, match=message):
        fill(sample(platform).replace(old, new), **options)


@pytest.mark.parametrize(
    ("marks", "maximum"),
    [
        (["8.50,85.00 %", "-,-"], 10),
        (["1.00,16.67 %", "5.00,83.33 %"], 6),
        (["8,64.00 %", "0,0.00 %"], 12.5),
        (["0.01,0.10 %", "0.00,0.00 %"], None),
        (["9,85 %", "-,-"], None),
        (["5.00,50.00 %", "5.00,25.00 %"], None),
        (["-,-", "-,-"], None),
    ],
)
def test_moodles_maximum_is_worked_out_only_where_percentages_fix_it(fill, marks, maximum):
    text = f"{MOODLE},Quiz: Homework 1 (Real),Quiz: Homework 1 (Percentage)\n"
    text += f"Zoé,Núñez,20315,,,znunez15@example.edu,{marks[0]}\nA,B,1,,,a@example.edu,{marks[1]}"
    if maximum:
        assert into_moodle(fill(text).content) == {"znunez15": maximum / 2}
    else:
        with pytest.raises(MlgenError, match="--column-max"):
            fill(text)


@pytest.mark.parametrize(
    "header",
    [
        "Vorname;Nachname;ID-Nummer;Institution;Abteilung;E-Mail-Adresse;"
        "Aufgabe: Homework 1 (Punkte);Aufgabe: Homework 1 (Prozent);Zuletzt geladen",
        "Prénom;Nom;Numéro d’identification;Institution;Groupe (TD);Adresse de courriel;"
        "Devoir\xa0: Homework 1 (Brut);Devoir\xa0: Homework 1 (Pourcentage);Dernier téléchargement",
        "名;姓;IDナンバー;所属組織;部署;メールアドレス;"
        "課題:Homework 1 (実データ);課題:Homework 1 (パーセンテージ);最終ダウンロード日時",
    ],
)
def test_moodle_in_other_languages(fill, header):
    filled = fill(f"{header}\nZoé;Núñez;20315;;;znunez15@example.edu;15,00;75,00 %;1790000000\n")
    assert table(filled.content)[0] == header.split(";")[:7]
    assert into_moodle(filled.content, header.split(";")[5]) == {"znunez15": 10}


def test_blackboard_in_another_language(fill):
    english = sample("blackboard").partition("\n")[0]
    spanish = (
        "Apellidos\tNombre\tNombre de usuario\tID de estudiante\tÚltimo acceso\tDisponibilidad"
    )
    spanish += "\tHomework 1 [Puntos totales: 12,5 Puntuación] |550101"
    filled = fill(sample("blackboard").replace(english, spanish))
    assert into_blackboard(filled.content) == {"znunez15": 6.25}


@pytest.mark.parametrize("platform", ["canvas", "moodle", "blackboard"])
def test_a_download_saved_as_a_workbook_gives_the_same_upload(fill, tmp_path, platform):
    workbook = openpyxl.Workbook()
    workbook.active.append(["ML 101"])
    for row in table(
        sample(platform).encode(), delimiter="\t" if platform == "blackboard" else ","
    ):
        workbook.active.append([float(c) if re.fullmatch(r"[\d.]+", c) else c for c in row])
    workbook.save(tmp_path / "saved.xlsx")
    totals = [Total(SAM, 1, 6), Total(ZOE, 2, 6)]
    filled = filled_gradebook(
        Gradebook(tmp_path / "saved.xlsx", None, 10), totals, [], "Homework 1", 6
    )
    assert filled.content == fill(platform, totals, out_of_there=10).content


@pytest.mark.parametrize(
    ("ids", "damaged"),
    [
        (("202401000017", "202401000018"), "2.02401E+11"),
        (("1234567890123450", "1234567890123451"), "1234567890123450"),
        (("0123", "123"), "123"),
    ],
)
def test_damaged_ids_are_repaired_through_another_id_or_refused(fill, ids, damaged):
    text = f"{MOODLE},Homework 1 (%) (Real)\nA,A,{damaged},,,a@x.edu,-\nB,B,{damaged},,,b@x.edu,-"
    students = [
        Student(ids[0], None, {"email": "b@x.edu"}),
        Student(ids[1], None, {"email": "a@x.edu"}),
    ]
    rows = table(fill(text, [Total(each, at, 4) for at, each in enumerate(students)]).content)
    assert [(row[0], row[2], row[-1]) for row in rows[1:]] == [
        ("A", ids[1], "25"),
        ("B", ids[0], "0"),
    ]
    for count in (1, 2):
        with pytest.raises(MlgenError, match=r"spreadsheet|both fit"):
            fill(text, [Total(Student(each, None), 1, 4) for each in ids[:count]])


def test_a_numeric_username_gets_its_zeros_back(fill):
    text = sample("blackboard").replace('"00051"', '""').replace("sokafor51", "51")
    assert table(fill(text, [Total(SAM, 3, 6)]).content, "utf-16", delimiter="\t")[1][2] == "00051"


@pytest.mark.parametrize(
    ("students", "message"),
    [
        ([Student("20315", "A", {"login": "xlin82"}), Student("00982", None)], "ids of both"),
        ([Student("20315", None, {"login": "sokafor07"})], "rows 6 and 9 both fit"),
        ([Student("20315", ZOE.name, {"canvas_id": "9"})], "another person or account"),
        ([Student("20315", "Ivan Petrov")], "another person"),
        ([Student("20315", "সুমন"), Student("1", ZOE.name)], "another person"),
    ],
)
def test_ids_that_disagree_are_refused(fill, students, message):
    with pytest.raises(MlgenError, match=message):
        fill("canvas", [Total(each, 1, 6) for each in students])


def test_canvas_own_number_is_not_taken_for_a_student_number(fill):
    text = sample("canvas").replace("31007", "7003")
    filled = fill(text, [Total(Student("7003", ZOE.name, {"canvas_id": "7003"}), 3, 6)])
    assert stored("canvas", filled.content) == {"znunez15": 5}


@pytest.mark.parametrize("platform", SAMPLES)
def test_a_name_is_enough_only_if_it_is_all_there_is_and_nobody_shares_it(fill, platform):
    students = [
        named_only("zoe nunez pena"),
        named_only("Sam Okafor"),
        named_only("晓雯 林", "-2"),
        Student("77", "অনন্যা চৌধুরী"),
    ]
    filled = fill(platform, [Total(each, 3, 6) for each in students], out_of_there=10)
    assert stored(platform, filled.content) == {"znunez15": 5}
    assert all(each.id in filled.notices[-1] for each in students[1:])


@pytest.mark.parametrize("platform", ["canvas", "moodle", "blackboard"])
def test_no_cell_is_a_formula(fill, platform):
    filled = fill(sample(platform).replace("Núñez Peña", "=1+1"), out_of_there=10)
    assert "'=1+1" in filled.content.decode("utf-16" if platform == "blackboard" else "utf-8")
    assert stored(platform, filled.content) == {"znunez15": 5}


def test_an_id_that_looks_like_a_formula_is_not_sent_corrupted(fill):
    filled = fill(sample("moodle").replace("znunez15", "+zoe"), out_of_there=10)
    assert "identify users by 'ID number'" in filled.notices[1]
    assert into_moodle(filled.content, "ID number", "number") == {"znunez15": 5}
    filled = fill(sample("blackboard").replace("znunez15", "@zoe"))
    assert into_blackboard(filled.content) == {}
    assert "Zoé" in filled.notices[-1]
