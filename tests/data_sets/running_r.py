"""`nox -s r` runs this, since it needs R."""

import subprocess
from pathlib import Path

import pytest

from helpers.key_code import WITH_DATA, program, unprinted_answers
from mlgen.api.families import draw_exercise

SEEDS = 40


@pytest.mark.parametrize("name", WITH_DATA)
def test_the_r_code_gives_the_key(name):
    exercises = [draw_exercise(name, seed) for seed in range(SEEDS)]
    between = 'rm(list = ls()); cat("NEXT")\n'
    script = "options(warn = 2)\n" + between.join(program(each, "r") for each in exercises)
    Path("keys.R").write_text(script, "utf-8")
    done = subprocess.run(["Rscript", "--vanilla", "keys.R"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for exercise, printed in zip(exercises, done.stdout.split("NEXT"), strict=True):
        assert unprinted_answers(exercise, printed) == [], printed
