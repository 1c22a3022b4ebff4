from pathlib import Path

import pikepdf
import pytest
from PIL import Image

from helpers.command_line import (
    families,
    files,
    givens,
    homework,
    names_in,
    pages,
    papers,
    points,
    refusal,
    run,
    text,
)

APPLES = '[[exercise]]\nfamily = "apples"\n'


def exam(content, flags="", runner=run):
    Path("exam.toml").write_text(content, "utf-8")
    return runner(f"exam exam.toml --out e {flags}")


def test_the_starter_makes_an_exam_and_is_never_overwritten():
    run("init")
    assert "exists already" in refusal("init")
    run("exam exam.toml")
    assert len(families("output/midterm")) == 4
    assert "Boosting" in text("output/midterm/exam.pdf")


def test_the_heading_sections_pick_and_points_are_printed(toys):
    exam("""
        course = "Sums <101> & co"
        title = "Final"
        date = 2030-03-14
        duration = 45
        instructions = "No talking."
        [[section]]
        title = "Warm-up"
        text = "Be brief."
        [[section.exercise]]
        family = "nails"
        points = 14
        [[section]]
        title = "Orchard"
        [[section.exercise]]
        pick = 2
        families = ["apples", "pears", "plums"]
    """)
    printed = text("e/exam.pdf")
    wanted = ["Sums <101> & co", "Final", "2030-03-14", "45 minutes", "28 points", "No talking."]
    wanted += ["Warm-up", "Be brief.", "Counting nails", "Orchard", f"Counting {families('e')[1]}"]
    places = [printed.index(each) for each in wanted]
    assert places == sorted(places)
    assert len(set(families("e")[1:]) & {"apples", "pears", "plums"}) == 2
    assert points(papers("e")["A"]) == [[2, 4, 8], [1, 2, 4], [1, 2, 4]]


def test_homework_takes_the_same_file_and_flags_win(toys):
    Path("week.toml").write_text('due = "Friday"\ntitle = "Old"\ntopics = "fruit"\nminutes = 60')
    homework("week.toml --title New --count 1", {"001": "Ada"})
    assert "New Due: Friday" in text("hw/papers/001_Ada.pdf")
    assert len(families("hw")) == 1


@pytest.mark.parametrize("total", [100, 10, 2.5])
def test_points_are_scaled_to_the_total(toys, total):
    exam(f'total_points = {total}\nfamilies = "apples, pears, nails"')
    shares = [share for parts in points(papers("e")["A"]) for share in parts]
    assert sum(shares) == pytest.approx(total)
    assert min(shares) > 0
    assert f"Total: {total} points" in text("e/exam.pdf")


def test_omitting_a_part_reletters_the_rest_and_keeps_its_working_and_the_numbers(toys):
    exam(APPLES)
    old = givens("e")
    exam(APPLES + 'omit = ["a"]', "--update")
    assert givens("e") == old
    assert "Find the total" not in text("e/exam.pdf")
    assert "(a) Double the total" in text("e/exam.pdf")
    assert "Total: 6 points" in text("e/exam.pdf")
    assert "Add the two counts" in text("e/key.pdf")


def test_added_concept_questions_are_not_under_the_last_section():
    sums = '[[section]]\ntitle = "Sums"\n[[section.exercise]]\nfamily = "cohen-kappa"\n'
    exam(sums, "--concepts 1")
    printed = text("e/exam.pdf")
    assert printed.index("Sums") < printed.index("kappa") < printed.index("Concept questions")


def test_more_space_takes_more_pages(toys):
    exam('families = "apples"\ncount = 4\nspace = 0')
    tight = len(pages("e/exam.pdf"))
    exam('families = "apples"\ncount = 4\nspace = 3', "--update")
    assert len(pages("e/exam.pdf")) > tight


def test_the_logo_css_and_templates_are_found_beside_the_file_and_kept(toys):
    Path("course/own").mkdir(parents=True)
    Image.new("RGB", (30, 20)).save("course/logo.png")
    Path("course/extra.css").write_text('h1::after { content: " (mock)" }')
    Path("course/own/paper.html").write_text(
        '{% extends "mlgen/paper.html" %}{% block head %}{{ super() }}<p>Pledge</p>{% endblock %}'
    )
    keys = 'logo = "logo.png"\ncss = "extra.css"\ntemplates = "own"\n'
    Path("course/mock.toml").write_text(keys + APPLES)
    run("exam course/mock.toml --out e")
    assert "Exam (mock)" in text("e/exam.pdf")
    assert "Pledge" in text("e/exam.pdf")
    with pikepdf.open("e/exam.pdf") as pdf:
        assert any(
            isinstance(each, pikepdf.Stream) and each.get("/Width") == 30 for each in pdf.objects
        )
    before = files("e")
    Path("course").rename("gone")
    Path("e/key.pdf").unlink()
    run("key e")
    assert files("e") == before


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('titel = "x"', "Did you mean 'title'"),
        (APPLES + "pionts = 3", "exercise 1: 'pionts' is not a key here. Did you mean 'points'"),
        (APPLES + 'title = "x"', "top of the file"),
        ('omit = ["a"]', "under a line [[exercise]]"),
        ('count = "many"', "'count' is wrong: expected a whole number, got text"),
        ("count = 0", "at least 1"),
        ("course = 229", "Put it in quotes"),
        ('seed = ""', "'seed' is wrong"),
        (APPLES + "points = -1", "'exercise 1, points' is wrong"),
        ('page = "a5"', "a4 or letter"),
        ('difficulty = ["easy", "tough"]', "easy, medium or hard"),
        ("title = Midterm", "line 1"),
        ('title = "a"\ntitle = "b"', "each key once"),
        ('logo = "C:\\my\\logo.png"', "paths with /"),
        ("file_format = 2", "Upgrade"),
        ("[[section]]", "section 1 has no 'title'"),
        ('[[section]]\ntitle = "A"', "is empty"),
        ('families = "aples"', "Did you mean 'apples'"),
        ('[[exercise]]\ntopics = "fruit"\npick = 4', "only 3"),
        (APPLES + 'omit = "z"', "a (total)"),
        (APPLES + 'omit = "a, b, c"', "leaves nothing"),
        ('logo = "none.png"\n' + APPLES, "no file none.png"),
        ('templates = "."\n' + APPLES, "overrides no template"),
        ("", "Say what to ask"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing_behind(toys, content, message):
    assert message in exam(content, runner=refusal)
    assert names_in(".") == ["exam.toml"]


def test_a_logo_that_is_no_picture_is_refused(toys):
    Path("logo.png").write_text("not a picture")
    assert "logo.png" in exam('logo = "logo.png"\n' + APPLES, runner=refusal)
    assert files("e") == {}


@pytest.mark.parametrize("media_type", ["image/jpeg", "image/svg+xml"])
def test_a_logo_is_known_by_its_content_whatever_its_name(toys, media_type):
    Image.new("RGB", (30, 20)).save("logo.png", "JPEG")
    if "svg" in media_type:
        Path("logo.png").write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 3 2"/>')
    exam('logo = "logo.png"\n' + APPLES)
    stored = next(Path().rglob("manifest.json"))
    assert f"data:{media_type};" in stored.read_text("utf-8")
