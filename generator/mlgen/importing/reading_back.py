"""Loading a new question file as an exam would, and comparing its key with the source's."""

import math
import re
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from mlgen.importing.source import Choice, Key, NotCarriedError, Number, SourceQuestion
from mlgen.importing.writing import QuestionFile, question_file
from mlgen.model.exercise import Blank
from mlgen.planning.question_files import read_question_file
from mlgen.questions.own.choices import AS_WRITTEN, Choices
from mlgen.questions.own.doubts import DoubtError
from mlgen.questions.own.family import QuestionFamily
from mlgen.questions.own.question import read_question
from mlgen.questions.own.variants import composed, variant_with
from mlgen.support.errors import MlgenError

_NAME = "question.md"


def checked_file(source: SourceQuestion) -> QuestionFile:
    file = question_file(source)
    with TemporaryDirectory() as folder:
        for name, content in {**file.pictures, _NAME: file.text.encode()}.items():
            Path(folder, name).write_bytes(content)
        try:
            text = read_question_file(Path(folder, _NAME)).text
            try:
                question = read_question(_NAME, text)
            except DoubtError:  # students have had it just so
                file = file._replace(text=_as_written(file.text))
                question = read_question(_NAME, _as_written(text))
            _compare(QuestionFamily(question), source)
        except MlgenError as error:
            problem = re.sub(rf"^.*?{_NAME}(?:, line \d+)?:? ", "", str(error)).rstrip(".")
            raise NotCarriedError(f"mlgen would refuse its file: {problem}") from None
    return file


def _as_written(text: str) -> str:
    return re.sub(
        r"(?m)^(###? Answer)(?: \((.*)\))?$",
        lambda found: f"{found[1]} ({', '.join(filter(None, [found[2], AS_WRITTEN]))})",
        text,
    )


def _compare(family: QuestionFamily, source: SourceQuestion) -> None:
    question = family.question
    if len(question.parts) != len(source.parts):
        raise NotCarriedError("its parts would not be the same in a question file")
    for place, numbers in enumerate(source.sets or [{}]):
        given = {name: _plain(Fraction(value)) for name, value in numbers.items()}
        exercise = composed(family, variant_with(family, given), [0])
        for wanted, read, part in zip(source.parts, question.parts, exercise.parts, strict=True):
            blank = part.blanks[0]
            stated = read.results[0].width(blank.answer) if blank.is_numeric else 0
            if blank.tolerance > stated:
                source.lose("its tolerance, which now allows the rounding that its text asks for")
                blank = replace(blank, tolerance=stated)
            if part.blanks[1:] or not _is_same(wanted.key, place, blank, read.answers):
                raise NotCarriedError("its key would not be the same in a question file")
    shares = map(float, source.shares)
    points = [each.points or 0 for each in question.parts]
    if any(abs(share - given) > 0.01 for share, given in zip(shares, points, strict=True)):
        source.lose(
            f"its exact shares of points, which are now {', '.join(f'{x:g}' for x in points)}"
        )


def _plain(number: Fraction) -> int | Fraction:
    return int(number) if number.denominator == 1 else number


def _is_same(key: Key, place: int, blank: Blank, read: object) -> bool:
    """`place` is that of the set of numbers."""
    if isinstance(key, Choice):
        return (
            isinstance(read, Choices)
            and (read.right, len(read.options)) == (key.right, len(key.options))
            and (blank.kind == "letters", len(blank.answer)) == (key.is_several, len(key.right))
        )
    if isinstance(key, Number):
        value = key.values[place]
        margin = float(key.margin) * (abs(value) / 100 if key.is_relative else 1)
        return (
            blank.is_numeric
            and math.isclose(blank.answer, value, abs_tol=1e-12 * bool(key.values[1:]))
            and math.isclose(blank.tolerance, margin, abs_tol=1e-12 * bool(key.values[1:]))
        )
    if isinstance(key, list):
        return blank.kind == "word" and [blank.answer, *blank.also] == key
    return blank.kind == "prose" if key is None else blank.answer is key
