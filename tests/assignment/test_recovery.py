"""Whatever stops a build, nothing is lost, and running again finishes the job."""

import errno
import multiprocessing
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mlgen
from helpers.command_line import CLASS, files, homework, names_in, refusal, run, table, write_roster
from mlgen.assignment import printing
from mlgen.assignment.folder import locked

FULL_DISK = OSError(errno.ENOSPC, "No space left on device")
FLAGS = "--families apples --seed 1"


def fail_on_call(patch, owner, name, number, error):
    real, calls = getattr(owner, name), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == number:
            raise error
        return real(*arguments)

    patch.setattr(owner, name, failing)


def test_after_ctrl_c_the_finished_papers_are_reused(toys, monkeypatch):
    with monkeypatch.context() as patch:
        fail_on_call(patch, printing, "paper_pdf", 3, KeyboardInterrupt)
        assert "Aborted" in homework("--families apples", runner=refusal)
    assert files() == {}
    assert "1 rendered, 2 reused" in homework("--families apples")
    assert len(names_in("hw/papers")) == 3


def test_a_full_disk_leaves_the_old_files(toys, monkeypatch):
    homework(FLAGS)
    before = files()
    with monkeypatch.context() as patch:
        fail_on_call(patch, Path, "write_bytes", 5, FULL_DISK)
        assert "No space left" in homework("--seed 1 --redraw 1", runner=refusal)
    assert files() == before
    assert "2 rendered, 1 reused" in homework("--seed 1 --redraw 1")


def test_a_failure_at_any_move_is_mended_by_running_again(toys, monkeypatch):
    first, second = {"001": "Ada"}, {"002": "Ben"}
    homework(FLAGS, first, out="start")
    shutil.copytree("start", "wanted")
    homework(FLAGS, second, out="wanted")
    for move in range(1, 100):
        shutil.copytree("start", f"try{move}")
        with monkeypatch.context() as patch:
            fail_on_call(patch, Path, "replace", move, FULL_DISK)
            try:
                mlgen.make_homework(roster="class.csv", out=f"try{move}", seed=1)
            except OSError:
                pass
            else:
                break
        homework(FLAGS, second, out=f"try{move}")
        assert files(f"try{move}") == files("wanted"), move
    assert 10 < move < 99


def test_a_failed_build_leaves_the_old_files_even_with_force(toys):
    run("exam --families apples --out e")
    before = files("e")
    Path("own").mkdir()
    Path("own/key.html").write_text("{{ nonsense }}")
    assert "nonsense" in refusal("exam --families pears --templates own --force --out e")
    assert files("e") == before


def test_a_second_run_in_the_folder_is_turned_away(toys):
    homework(FLAGS)
    before = files()
    with locked(Path("hw")):
        assert "Another mlgen" in homework("--redraw 1", runner=refusal)
        assert "Another mlgen" in refusal("key hw")
    assert files() == before


def test_edited_tables_of_responses_are_never_touched(toys):
    homework(FLAGS, {"001": "Ada"})
    Path("hw/responses.csv").write_text("my marks")
    assert "responses-empty.csv" in homework(FLAGS)
    assert [row["id"] for row in table("hw/responses-empty.csv")] == list(CLASS)
    Path("hw/responses-empty.csv").write_text("more marks")
    shutil.rmtree("hw/.mlgen")
    homework(FLAGS, {"001": "Ada"})
    assert Path("hw/responses.csv").read_text() == "my marks"
    assert Path("hw/responses-empty.csv").read_text() == "more marks"
    assert len(table("hw/responses-empty-2.csv")) == 1


def test_force_puts_all_that_was_about_the_old_papers_beside_their_manifest(toys):
    homework(FLAGS)
    Path("hw/marks").mkdir()
    theirs = ["responses.csv", "overrides.csv", "marking.json", "marks/gradebook.csv"]
    for name in theirs:
        Path("hw", name).write_text(name)
    before = files()
    homework("--families pears --force")
    assert files("hw/replaced/1") == {name: before[name] for name in [*theirs, "manifest.json"]}
    assert files().keys() & theirs == {"responses.csv"}
    assert len(table("hw/responses.csv")) == 3


def test_files_edited_before_or_during_a_build_are_set_aside(toys):
    def save_meanwhile(items, label, _length):
        Path("hw/keys/001_Ada-Okafor.pdf").write_text("annotated")
        return items

    homework(FLAGS, {"001": CLASS["001"]})
    Path("hw/print/marking-sheet.csv").write_text("ticked")
    write_roster()
    result = mlgen.make_homework(
        roster="class.csv", out="hw", seed=1, redraw=1, progress=save_meanwhile
    )
    assert files("hw/replaced/1") == {
        "print/marking-sheet.csv": b"ticked",
        "keys/001_Ada-Okafor.pdf": b"annotated",
    }
    assert sum("had been edited" in notice for notice in result.notices) == 2


def test_a_killed_worker_is_reported_and_other_processes_finish_with_the_same_bytes():
    def kill_a_worker(items, label, _length):
        for item in items:
            if label == "Drawing":
                worker = multiprocessing.active_children()[0]
                worker.kill()
                worker.join()
            yield item

    options = {"students": 4, "families": "cohen-kappa", "seed": 7}
    with pytest.raises(mlgen.MlgenError, match="worker process was killed"):
        mlgen.make_homework(out="hw", jobs=2, progress=kill_a_worker, **options)
    assert multiprocessing.active_children() == []
    command = "-m mlgen homework --students 4 --families cohen-kappa --seed 7 --out hw --jobs 2"
    environment = os.environ | {"PYTHONHASHSEED": "5"}
    subprocess.run([sys.executable, *command.split()], check=True, env=environment)
    mlgen.make_homework(out="elsewhere", **options)
    assert files() == files("elsewhere")


def test_a_lost_manifest_is_restored_as_the_message_says(toys):
    homework()
    before = files()
    Path("hw/manifest.json").unlink()
    for message in (refusal("key hw"), homework(runner=refusal)):
        assert f"copy {Path('hw/.mlgen/manifest.json')} to hw" in message
    shutil.copy("hw/.mlgen/manifest.json", "hw")
    assert "0 rendered" in homework()
    assert files() == before


@pytest.mark.parametrize("flags", ["--versions 1", "--families pears --force"])
def test_files_of_an_earlier_shape_go_even_with_no_list_of_them(toys, flags):
    run("exam --families apples --versions 2 --out e")
    shutil.rmtree("e/.mlgen")
    run(f"exam --out e {flags}")
    assert names_in("e") == [
        *(".mlgen", "exam.pdf", "key.pdf", "manifest.json", "points.csv", "replaced"),
        "responses.csv",
    ]
    assert "keys/B.pdf" in files("e/replaced/1")


def test_a_correction_leaves_no_reprinted_key_with_the_wrong_answers(toys):
    homework("--families apples")
    homework("", {"001": "Ada"})
    assert "no longer handed out" in run("key hw --student 002")
    toys(factor=9)
    run("key hw --recompute")
    assert names_in("hw/keys") == names_in("hw/papers") == ["001_Ada.pdf"]


def test_large_print_comes_and_goes_with_the_same_paper(toys):
    run("exam --families apples --out e")
    before = files("e")
    run("exam --out e --large-print")
    assert files("e")["exam.pdf"] != before["exam.pdf"]
    run("exam --out e --no-large-print")
    assert files("e") == before
