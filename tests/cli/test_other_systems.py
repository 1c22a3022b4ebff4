"""What differs on Windows and macOS, as far as it can be imitated."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from helpers.classroom import Classroom, write_rows
from helpers.command_line import homework, run, write_roster
from mlgen.support import workers
from mlgen.support.errors import shell_word

NAMES = {"1": "José Ødegård", "2": "রহিম উদ্দিন", "3": "𠮷田"}


def piped(command, encoding="utf-8"):
    return subprocess.run(
        [sys.executable, "-m", "mlgen", *command.split()],
        capture_output=True,
        env={**os.environ, "PYTHONIOENCODING": encoding},
    )


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "cp932", "ascii"])
def test_a_pipe_gets_what_its_code_page_has_and_an_escape_for_the_rest(encoding):
    command = "show cohen-kappa --seed 1"
    done = piped(command, encoding)
    assert (done.returncode, done.stderr) == (0, b"")
    # Click takes ASCII for a mistake, and writes UTF-8.
    expected = run(command).encode("utf-8" if encoding == "ascii" else encoding, "backslashreplace")
    assert done.stdout.splitlines() == expected.splitlines()


@pytest.mark.parametrize("encoding", ["cp1252", "cp932"])
def test_json_is_whole_however_the_pipe_is_read(encoding):
    write_roster(NAMES)
    printed = piped("roster class.csv --json", encoding).stdout
    assert printed.isascii()
    assert {each["id"]: each["name"] for each in json.loads(printed)} == NAMES


@pytest.mark.parametrize(
    "command",
    [
        "exam --families cuped",
        "homework --roster class.csv --families cuped --name other --jobs 2",
        "show cuped --pdf cuped.pdf",
        "catalogue --families cuped",
        "check cuped --variants 5",
        "grade hw --responses answers.csv",
    ],
    ids=lambda command: command.split()[0],
)
def test_missing_pango_is_explained_once(command):
    write_roster(students := {"1": "Ada", "2": "Ben", "3": "Chen", "4": "Dev"})
    if command.startswith("grade"):
        homework("--families cuped", students)
        write_rows(Path("answers.csv"), Classroom(Path("hw")).everyone())
    # As WeasyPrint does. `python -m` looks in the working folder first.
    Path("weasyprint.py").write_text("print('Follow the steps'); raise OSError('cannot load')")
    done = piped(command)
    said = (done.stdout + done.stderr).decode()
    assert done.returncode == 1
    for advice in ("libharfbuzz-subset0", "DYLD_FALLBACK_LIBRARY_PATH", "WEASYPRINT_DLL_DIR"):
        assert said.count(advice) == 1, said
    assert "Traceback" not in said
    assert "Follow the steps" not in said


@pytest.mark.parametrize(("system", "size"), [("win32", 61), ("linux", 64)])
def test_windows_gets_no_more_workers_than_it_allows(monkeypatch, system, size):
    monkeypatch.setattr(workers, "sys", type("System", (), {"platform": system}))
    with workers.process_pool(64) as pool:
        assert pool._max_workers == size


@pytest.mark.parametrize(
    ("system", "word", "typed"),
    [
        ("win32", r"output\week-1", r"output\week-1"),
        ("win32", r"C:\My exams\Q&A", r'"C:\My exams\Q&A"'),
        ("win32", "Ada's", '"Ada\'s"'),
        ("linux", "my exams/$1", "'my exams/$1'"),
    ],
)
def test_advice_is_quoted_for_the_shell(monkeypatch, system, word, typed):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        assert shell_word(word) == typed
