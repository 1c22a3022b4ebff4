"""A question file's text, made into exercises."""

from pathlib import Path
from textwrap import dedent

import msgspec
import pytest

from mlgen.planning.question_files import read_question_file
from mlgen.questions.own.family import question_family
from mlgen.questions.own.variants import seeded_question
from mlgen.questions.views import exercise_view
from mlgen.support.errors import MlgenError


def save(text, name="q.md"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(dedent(text).removeprefix("\n").encode())
    return Path(name)


def family_of(text):
    return question_family("q.md", read_question_file(save(text)).text)


def exercise(text, seed=0):
    return seeded_question(family_of(text), str(seed))


def paper(text, seed=0):
    """All that a student can be shown."""
    return msgspec.json.encode(exercise_view(exercise(text, seed))).decode()


def refusal(text):
    with pytest.raises(MlgenError) as caught:
        exercise(text)
    return str(caught.value)
