"""A question file's text, made into exercises."""

from pathlib import Path
from textwrap import dedent

import msgspec
import pytest

from mlgen.families.single_exercise import seeded_variant
from mlgen.planning.question_files import read_question_file
from mlgen.questions.own import composed, variant_with
from mlgen.questions.own.family import question_family
from mlgen.questions.views import exercise_view
from mlgen.support.errors import MlgenError


def save(text, name="q.md"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(dedent(text).removeprefix("\n").encode())
    return Path(name)


def exercise(text, seed=0):
    family = question_family("q.md", read_question_file(save(text)).text)
    is_drawn = family.question.numbers.draws
    variant = seeded_variant(family, str(seed)) if is_drawn else variant_with(family, {})
    return composed(family, variant, [seed])


def paper(text, seed=0):
    """All that a student can be shown."""
    return msgspec.json.encode(exercise_view(exercise(text, seed))).decode()


def refusal(text):
    with pytest.raises(MlgenError) as caught:
        exercise(text)
    return str(caught.value)
