import numpy as np
import pytest
from scipy import stats

from helpers.classroom import answers_to, build_exam
from helpers.command_line import run
from mlgen.marking.reports.comparisons import Scores, groups, section_gaps, version_gaps

VERSIONS = ["A", "B"] * 40


def scores(seed=0, sections=("",) * 80, lower=0, part_lower=0):
    dice = np.random.default_rng(seed)
    chance = np.tile((dice.uniform(0.5, 0.95, 80) - lower)[:, None], 12)
    chance[:, 3] -= part_lower
    parts = 1.0 * (dice.random(chance.shape) < chance)
    rest = (parts.sum(axis=1, keepdims=True) - parts) / 11
    return Scores(VERSIONS, sections, parts.mean(axis=1), parts, rest)


def found(gaps):
    return [(each.group, each.part, each.is_tied) for each in gaps]


IS_B = np.array(VERSIONS) == "B"


def test_fair_versions_are_rarely_named_and_unfair_ones_are():
    assert sum(bool(version_gaps(scores(seed))) for seed in range(25)) <= 2
    assert found(version_gaps(scores(lower=0.25 * IS_B))) == [("B", None, False)]
    assert found(version_gaps(scores(part_lower=0.65 * IS_B))) == [("B", 3, False)]


def test_a_weak_section_is_not_blamed_on_its_version():
    own = scores(sections=VERSIONS, lower=0.25 * IS_B)
    assert found(version_gaps(own)) == found(section_gaps(own)) == [("B", None, True)]
    is_evening = IS_B ^ (np.arange(80) < 16)  # most of whom had B
    mixed = scores(sections=[*map(str, is_evening)], lower=0.3 * is_evening)
    assert (found(version_gaps(mixed)), found(section_gaps(mixed))) == ([], [("True", None, False)])


def test_intervals_are_student_s_and_a_small_group_has_none():
    totals = np.array([0.4, 0.5, 0.55, 0.6, 0.7, 0.1])
    large, small = groups(["2"] * 5 + ["10"], totals)
    assert large.interval == pytest.approx(stats.ttest_1samp(totals[:5], 0).confidence_interval())
    assert (small.name, small.count, small.interval) == ("10", 1, None)


@pytest.mark.usefixtures("blank_pages")
def test_the_summary_and_the_report_tell_an_unfair_version(tmp_path):
    roster = "id,section\n" + "".join(f"{100 + n},{'Day' if n < 8 else 'Eve'}\n" for n in range(16))
    room = build_exam(tmp_path / "exam", roster, versions=2, families="cohen-kappa")
    rows = [
        {"id": 100 + n, "paper": letter} | answers_to(room.papers[letter])
        for n, letter in enumerate("AB" * 8)
    ]
    for row in rows[1::2]:
        row["1c"] = "-"
    output = run(f"grade exam --responses '{room.write(rows)}' --no-feedback")
    finding = "Version B was harder than chance explains: a mean of 67%, against 100%"
    assert finding in output
    for words in (finding, "Part 1c on version B", "Day 8 83%", "only a very large gap"):
        assert words in room.text("marks/report.pdf")


@pytest.mark.usefixtures("blank_pages")
def test_the_report_leaves_out_those_who_left_or_are_excused(room):
    room.grade(
        [room.perfect("007"), *(room.perfect(each) | {"1a": "-"} for each in ("008", "009"))]
    )
    room.rebuild(roster="id,name\n007,Ada Bell\n008,রিনা\n")
    (room.folder / "exceptions.csv").write_text("id,excused\n008,yes\n")
    room.grade(report=True)
    report = room.text("marks/report.pdf")
    for words in ("1 student handed in", "not on the roster: 1", "excused: 1", "100% 100% 100%"):
        assert words in report
