"""What a question file says, checked and ready to be drawn."""

from dataclasses import dataclass, replace
from functools import lru_cache

from mlgen.questions.own.doubts import refuse_doubtful
from mlgen.questions.own.formulas import Formula
from mlgen.questions.own.leaks import refuse_key_text
from mlgen.questions.own.misplaced import refuse_model_answers, refuse_parts_in_key
from mlgen.questions.own.numbers import Numbers
from mlgen.questions.own.parts import QuestionPart, read_parts
from mlgen.questions.own.passage import Passage
from mlgen.questions.own.placeholders import placeholders
from mlgen.questions.own.sections import sections
from mlgen.questions.own.settings import read_settings
from mlgen.questions.own.told import Told, what_is_told
from mlgen.questions.own.worth import Worth, read_asks, read_worth
from mlgen.questions.rewording.added_parts import OF_FAMILY
from mlgen.support.errors import MlgenError
from mlgen.text.preparing import without_comments


@dataclass(eq=False)
class Question:
    file: str
    title: str
    statement: Passage
    numbers: Numbers
    parts: list[QuestionPart]
    minutes: int | None
    language: str
    allows_repeats: bool
    told: Told
    # Each {{ }} of the paper and the key.
    placeholders: list[Formula]

    @property
    def points(self) -> float:
        return sum(part.points or 0 for part in self.parts if not part.is_bonus)


class AddedPartsError(MlgenError):
    """The file prints a family's numbers or words, so it cannot stand alone."""


@lru_cache(maxsize=512)
def read_question(file: str, text: str) -> Question:
    try:
        return _read(file, text)
    except MlgenError:
        used = OF_FAMILY.findall(without_comments(text))
        dotted = [each for each in used if "." in each]
        # A file that draws numbers may have a {{ town }} of its own.
        has_own = any(each.kind == "numbers" for each in sections(file, without_comments(text)))
        if not (dotted or (used and not has_own)):
            raise
    _read(file, OF_FAMILY.sub("0", text))  # any other fault comes first
    raise AddedPartsError(
        f"{file} uses {(dotted or used)[0]}, so it holds parts for an exam file's 'add', and is "
        "checked when that exam is built."
    )


def _read(file: str, text: str) -> Question:
    settings, text = read_settings(file, without_comments(text))
    (first, *rest), numbers = sections(file, text), Numbers()
    for section in (each for each in rest if each.kind == "numbers"):
        numbers.read(section.body)
    whole = read_worth(first.remark, Worth())
    if given := settings.given.get("points"):
        whole = read_worth(given, whole)
    if given := settings.given.get("space"):
        if read_worth(given, Worth()).space_mm is None:
            raise given.error("give the space with its unit, such as 5 cm or 8 lines.")
        whole = read_worth(given, whole)
    if given := settings.given.get("asks"):
        whole = replace(whole, asks=read_asks(given))
    top, rest = first.body.with_text(""), [each for each in rest if each.kind != "numbers"]
    refuse_parts_in_key(first.body, rest)
    parts = read_parts(top, whole, rest, numbers)
    title = settings.given.get("title") or first.remark.with_text(first.title)
    statement = first.body
    if first.title and title.text != first.title:  # the heading is then part of the text
        statement = Passage(file, statement.line - 1, f"**{first.title}**\n{statement.text}")
    if not (statement.text.strip() or first.title):
        if not any(part.prompt.text.strip() for part in parts):
            raise MlgenError(f"{file} has no question in it. Write one, and save the file.")
        if empty := [part.prompt for part in parts if not part.prompt.text.strip()]:
            raise empty[0].error("this part has no question. Write one under its heading.")
    for passage in (statement, *(each for part in parts for each in (part.prompt, *part.options))):
        refuse_key_text(passage)
    refuse_model_answers(title.text, statement, parts)
    texts = [title, statement, *(each for part in parts for each in part.asked())]
    texts += [each for part in parts for each in (*part.options, *part.in_key())]
    texts += [each.formula.place.with_text(each.reason) for each in numbers.definitions.values()]
    found = [formula for each in texts for formula in placeholders(each, numbers)]
    told = what_is_told([title, statement], parts, numbers)
    refuse_doubtful(statement, parts, numbers)
    return Question(
        file,
        title.text,
        statement,
        numbers,
        parts,
        settings.whole("minutes"),
        settings.language,
        settings.allows_repeats,
        told,
        found,
    )
