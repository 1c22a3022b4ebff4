"""A class with perfect answers, whose table is damaged as people and spreadsheets do it.

Every student must end with full marks or in review, or the file must be refused.
"""

import csv
import random
import shutil
from datetime import datetime, timedelta

import openpyxl
import pytest

from helpers.classroom import Classroom, answers_to, build, build_exam
from mlgen import MlgenError, grade

FAMILIES = ["cohen-kappa", "kaplan-meier", "svd-low-rank"]
CLASS = {
    "00123": "Ana Bell",
    "123": "Jan Černý",
    "00124": "Chloè Martin",
    "202401000101": "Cem Demir",
    "202401000102": "Eva Fox",
    "1234567890123456781": "Gil Hart",
    "1234567890123456782": "Gil Hart",
}
EMAILS = {name: f"student{n}@x.org" for n, name in enumerate(CLASS)}
ROSTER = "id,name,email\n" + "".join(f"{i},{name},{EMAILS[i]}\n" for i, name in CLASS.items())
START = datetime(2026, 10, 2, 9)
TIMES = ("%Y-%m-%dT%H:%M:%SZ", "%d/%m/%Y %H:%M:%S", "%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M")


def answer_columns(row):
    return [column for column in row if column[0].isdigit()]


def lose_zeros(rows, dice):
    for row in rows:
        row["id"] = row["id"].lstrip("0")


def show_ids_in_scientific_notation(rows, dice):
    for row in rows:
        if row["id"].isdecimal() and len(row["id"]) > 11:
            row["id"] = f"{int(row['id']):.5E}"


def keep_fifteen_digits(rows, dice):
    for row in rows:
        row["id"] = row["id"][:15].ljust(len(row["id"]), "0")


def mistype_an_id(rows, dice):
    row = dice.choice(rows)
    row["id"] = row["id"][:-1] + dice.choice("1234")


def drop_a_column_about_the_student(rows, dice):
    column = dice.choice(["name", "email", "paper"])
    for row in rows:
        row.pop(column, None)


def drop_a_column_of_answers(rows, dice):
    column = dice.choice(answer_columns(rows[0]))
    for row in rows:
        del row[column]


def give_another_paper(rows, dice):
    row, other = dice.sample(rows, 2)
    if "paper" in row:
        row["paper"] = dice.choice([other["paper"], "", "?", f"Form {row['paper']}"])


def sort_the_ids_alone(rows, dice):
    for row, name in zip(rows, sorted(row["id"] for row in rows), strict=True):
        row["id"] = name


def send_a_draft_first(rows, dice):
    row = dice.choice([each for each in rows if all(map(each.get, answer_columns(each)))])
    draft = dict.fromkeys(dice.sample(answer_columns(row), 3), "0.0123")
    rows.append(row | draft | {"Timestamp": START - timedelta(dice.randint(1, 40))})


def send_one_answer_again(rows, dice):
    row = max(rows, key=lambda each: each["Timestamp"])
    column, *others = dice.sample(answer_columns(row), len(answer_columns(row)))
    later = row["Timestamp"] + timedelta(hours=dice.randint(1, 900))
    rows.append(row | dict.fromkeys(others, "") | {"Timestamp": later})
    row[column] = row[column] and "0.0123"


def make_a_date(rows, dice):
    row = dice.choice(rows)
    row[dice.choice(answer_columns(row))] = dice.choice(["03. Apr", "3.апр", "04/03/2026", "46085"])


def use_decimal_commas(rows, dice):
    for row in rows:
        row |= {c: row[c].replace(".", ",") for c in answer_columns(row) if "[" not in row[c]}


def shuffle_the_rows(rows, dice):
    dice.shuffle(rows)


DAMAGE = [
    lose_zeros,
    show_ids_in_scientific_notation,
    keep_fifteen_digits,
    mistype_an_id,
    drop_a_column_about_the_student,
    drop_a_column_about_the_student,
    drop_a_column_of_answers,
    give_another_paper,
    sort_the_ids_alone,
    send_a_draft_first,
    send_one_answer_again,
    use_decimal_commas,
    make_a_date,
    shuffle_the_rows,
]


def saved(rows, stem, dice):
    spelling = dice.choice(TIMES)
    rows = [row | {"Timestamp": row["Timestamp"].strftime(spelling)} for row in rows]
    table = [*[["Week 1"], []] * dice.randint(0, 1), list(rows[0]), *map(dict.values, rows)]
    if dice.random() < 0.2:
        book = openpyxl.Workbook()
        for cells in table:
            book.active.append(list(cells))
        book.save(stem.with_suffix(".xlsx"))
        return stem.with_suffix(".xlsx")
    encoding = dice.choice(["utf-8", "utf-8-sig", "utf-16", "utf-8-sig", "utf-8", "cp1252"])
    with stem.with_suffix(".csv").open(
        "w", newline="", encoding=encoding, errors="replace"
    ) as file:
        csv.writer(file, delimiter=dice.choice(",;\t")).writerows(table)
    return stem.with_suffix(".csv")


@pytest.fixture(scope="module", params=["homework", "redrawn", "versions"])
def sat(request, tmp_path_factory):
    """The folder as it is at marking, and the paper that each student sat."""
    folder = tmp_path_factory.mktemp("damage") / "folder"
    if request.param == "versions":
        room = build_exam(folder, ROSTER, families=FAMILIES, versions=3)
        return folder, {name: room.papers["ABC"[n % 3]] for n, name in enumerate(CLASS)}
    room = build(folder, ROSTER, families=FAMILIES)
    if request.param == "redrawn":
        room.rebuild(roster=ROSTER, redraw=2)
    return folder, room.papers


def outcome(sat, seed, tmp_path):
    (folder, papers), dice = sat, random.Random(seed)
    copy = tmp_path / str(seed) / "folder"
    copy.mkdir(parents=True)
    shutil.copy(folder / "manifest.json", copy)
    rows = [
        {"Timestamp": START + timedelta(hours=n), "id": name, "name": CLASS[name]}
        | {"email": EMAILS[name]}
        | {"paper": paper.student.id if paper.role == "version" else paper.code}
        | answers_to(paper)
        for n, (name, paper) in enumerate(papers.items())
    ]
    done = dice.sample(DAMAGE, dice.randint(1, 5))
    if sort_the_ids_alone in done and papers["123"].role == "version":
        done = list(dict.fromkeys(done))  # with no names or emails left, nothing could tell
    for damage in done:
        damage(rows, dice)
    cut = dice.choice([len(rows), len(rows), 4])
    try:
        for name, some in (("first", rows[:cut]), ("late", rows[cut:])):
            if some:
                marks = grade(copy, saved(some, copy / name, dice), feedback=False, report=False)
    except MlgenError:
        return "refused"
    story = [each.__name__ for each in done], seed
    assert {each.id for each in marks.students} <= CLASS.keys(), story
    final = [each for each in marks.students if each.status == "marked"]
    assert [each.id for each in final if each.points != each.max_points] == [], story
    assert Classroom(copy).uploaded() == [each.id for each in final], story
    assert len(marks.missing) <= len(marks.unknown), story
    return "marked" if len(final) == len(CLASS) else "held"


def test_full_marks_review_or_refusal(sat, tmp_path):
    outcomes = [outcome(sat, seed, tmp_path) for seed in (*range(40), 223)]
    # Refusing or holding everything would be safe, and useless.
    assert outcomes.count("marked") >= 10
    assert outcomes.count("refused") <= 10
