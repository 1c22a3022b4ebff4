from pathlib import Path

import pytest

from mlgen import MlgenError
from mlgen.course.course_file import named_paths, read_course

SAMPLE = Path(__file__).parents[1] / "samples" / "course.toml"
ONE = '[[category]]\nname = "All"\nweight = 100\n'


def read(text):
    Path("course.toml").write_text(text)
    return read_course(Path("course.toml"))


def test_the_first_format_opens_whole():
    course = read_course(SAMPLE)
    homework, project = course.category
    assert (course.name, course.roster, course.decimals) == ("Statistics 101", "class.csv", 1)
    assert course.letters == {"A": 90, "B+": 87.5, "F": 0}
    assert (homework.weight, homework.drop_lowest, homework.weigh) == (60, 1, "equally")
    assert [(each.column, each.max_points) for each in project.marks] == [("Project", 50)]


def test_it_may_be_typed_loosely():
    typed = '[Category]\nName = "All"\nweight = "100%"\nDrop-Lowest = 1\nassignments = "a, b"'
    assert read(typed) == read(ONE + 'drop_lowest = 1\nassignments = ["a, b"]')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('title = "Midterm"', "not a course file"),
        ("file_format = 2\n" + ONE, "newer mlgen"),
        (ONE.replace("100", "90"), "add up to 90"),
        (ONE.replace("100", "nan"), "'category 1, weight' is wrong"),
        (ONE.replace("100", "50") * 2, "two categories are called 'All'"),
        (ONE.replace("category", "categories"), "Did you mean 'category'"),
        (ONE + "drop = 1", "Did you mean 'drop_lowest'"),
        (ONE + 'roster = "a.csv"', "belongs at the top"),
        (ONE + 'weigh = "same"', '"points" or "equally"'),
        (ONE + '[[category.marks]]\nfile = "a"\ncolumn = "b"', "has no 'max_points'"),
        (ONE + "[letters]\nA = 90", "under 90 has no letter"),
        (ONE + "[letters]\nA = 0\nB = 0", "two letters start at 0"),
        (ONE + "[letters]\nA = 900", "from 0 to 100"),
        (ONE + "[letters]\nF = 0\ndecimals = 1", "'decimals' is not a letter"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(MlgenError, match=message):
        read(text)


def test_only_stars_and_question_marks_make_a_pattern():
    base = Path("term [1]")
    for name in ("hw [a] 1", "hw [a] 2", "hw a 3"):
        (base / name).mkdir(parents=True)
    assert [each.name for each in named_paths("hw [a] *", base)] == ["hw [a] 1", "hw [a] 2"]
    assert named_paths("final", base) == [base / "final"]
