"""No build hands out, by accident, numbers that students could know."""

import os
import shutil
import time
from pathlib import Path

import pytest

from helpers.command_line import CLASS, files, givens, homework, manifest, refusal, run

pytestmark = pytest.mark.usefixtures("toys")
EXAM = "exam --families apples,pears"
LATE = CLASS | {"004": "Dee Late"}


@pytest.fixture
def wait(monkeypatch):
    def days(number):
        later = time.time() + number * 24 * 3600
        monkeypatch.setattr(time, "time", lambda: later)

    return days


@pytest.mark.parametrize("seed", ["42", "'autumn 2030'", "0" * 32, "0123456789abcdef" * 2])
def test_a_typed_seed_must_be_given_again(seed):
    run(f"{EXAM} --seed {seed}")
    before, old = files("output/exam"), givens("output/exam")
    for flags in ("", "--update", "--redraw 1", "--versions 2", "--count 1"):
        message = refusal(f"{EXAM} {flags}")
        assert f"repeat --seed {seed}" in message
        assert "--force" in message
    run("key output/exam")
    run(f"{EXAM} --seed {seed}")
    assert files("output/exam") == before
    run(f"{EXAM} --force")
    assert givens("output/exam") != old
    assert "1 reused" in run(EXAM)


def test_a_seed_left_by_a_run_that_stopped_is_not_inherited():
    Path("e/.mlgen/staging").mkdir(parents=True)
    Path("e/.mlgen/staging/seed").write_text("42")
    Path("e/responses.csv").mkdir()
    refusal(f"{EXAM} --seed 42 --out e")
    Path("e/responses.csv").rmdir()
    run(f"{EXAM} --out e")
    assert len(manifest("e")["seed"]) == 32


@pytest.mark.parametrize("place", ["", "--name final", "--out output/final"])
@pytest.mark.parametrize("heading", ["course", "date", "due"])
def test_another_heading_keeps_the_numbers_only_with_update(place, heading):
    def write(value):
        Path("f.toml").write_text(f'title = "Final"\nfamilies = "apples"\n{heading} = "{value}"')

    write("2030")
    run(f"exam f.toml {place}")
    before, old = files("output/final"), givens("output/final")
    write("2031")
    assert "'2030', not '2031'" in refusal(f"exam f.toml {place}")
    assert files("output/final") == before
    run(f"exam f.toml {place} --update")
    assert givens("output/final") == old


def test_a_date_may_be_corrected_on_the_first_day_but_later_it_may_be_a_resit(wait):
    run(f"{EXAM} --name e --date '3 May 2030'")
    run(f"{EXAM} --name e --date '4 May 2030'")
    wait(20)
    assert "--update" in refusal(f"{EXAM} --name e --date '1 June 2030'")


def test_a_heading_may_be_filled_in_but_a_named_exam_is_not_retitled():
    run(f"{EXAM} --name e")
    run(f"{EXAM} --name e --title Final --course Sums --date May")
    assert "--update" in refusal(f"{EXAM} --name e --title Resit")


def test_a_seed_used_again_for_another_course_or_date_gives_other_numbers():
    headings = ["--date 2030", "--date 2030", "--date 2031", "--date 2030 --course Sums"]
    for number, flags in enumerate(headings):
        run(f"{EXAM} --seed 1 --title Final {flags} --out e{number}")
    assert files("e0") == files("e1")
    assert len({str(givens(f"e{number}")) for number in range(4)}) == 3
    run(f"{EXAM} --seed 1 --title Final --date 2031 --out e0 --force")
    assert givens("e0") == givens("e2")


@pytest.mark.parametrize("flags", ["--title Final", "--name final", "--out output/final"])
def test_the_same_command_a_year_later_is_refused(wait, flags):
    run(f"{EXAM} {flags}")
    old = givens("output/final")
    wait(365)
    for _ in range(2):
        assert "365 days ago" in refusal(f"{EXAM} {flags}")
    run(f"{EXAM} {flags} --update")
    run(f"{EXAM} {flags}")
    assert givens("output/final") == old


def test_a_folder_with_no_history_stays_old_when_it_is_corrected_and_copied(toys):
    run("exam --families apples --out e")
    shutil.rmtree("e/.mlgen")
    os.utime("e/exam.pdf", (0, 0))
    toys(factor=9)
    run("key e --recompute")
    shutil.copytree("e", "copy", copy_function=shutil.copyfile)
    assert "days ago" in refusal("exam --out copy")


def test_force_does_not_draw_last_years_numbers_from_the_same_seed(wait):
    run(f"{EXAM} --seed 1 --out e")
    run(f"{EXAM} --seed 1 --out e --force")
    wait(365)
    assert "leave out the seed" in refusal(f"{EXAM} --seed 1 --out e --force")
    run(f"{EXAM} --seed 2 --out e --force")


def test_a_late_student_is_added_to_named_homework_weeks_later(wait):
    homework()
    wait(30)
    assert "1 rendered, 3 reused" in homework("", LATE)


def test_a_redraw_left_in_the_command_does_not_change_everyones_paper_again():
    homework()
    homework("--redraw 1")
    handed_out = givens()
    assert "Leave out --redraw" in homework("--redraw 1", LATE, runner=refusal)
    homework("", LATE)
    assert givens().items() > handed_out.items()
    assert "4 rendered" in homework("--redraw 1", LATE)
