"""How templates meet the students' view, when they were written for a paper with its answers."""

from typing import Any, NoReturn

from jinja2 import StrictUndefined, UndefinedError
from jinja2.sandbox import SandboxedEnvironment

from mlgen.languages import load_language
from mlgen.model.exercise import Blank, Exercise, Option, Part
from mlgen.model.paper import Paper
from mlgen.model.view import BlankView, ExerciseView, OptionView, PaperView, PartView
from mlgen.questions.views import blank_view, exercise_view, paper_view

# More than this would not fit on a page with its question and boxes.
_MOST_SPACE_MM = 180
_WITHHELD = "a student's paper has no '{}', which could give an answer away. Only a key has it"
_RECORDS: dict[type, type] = {
    PaperView: Paper,
    ExerciseView: Exercise,
    PartView: Part,
    BlankView: Blank,
    OptionView: Option,
}


def posed(record: object) -> object:
    """The view of a record, so that a key can call the paper's macros too."""
    match record:
        case Paper():
            return paper_view(record)
        case Exercise():
            return exercise_view(record)
        case Blank():
            return blank_view(record)
    return record


def working_space_mm(
    part: Part | PartView, exercise: Exercise | ExerciseView, scale: float = 1
) -> int:
    if isinstance(part, Part):
        parts = (exercise_view(exercise) if isinstance(exercise, Exercise) else exercise).parts
        part = next(each for each in parts if each.label == part.label)
    return min(round(part.space_mm * scale), _MOST_SPACE_MM)


def only_chooses(exercise: ExerciseView) -> bool:
    """Whether no number is to be written."""
    blanks = (blank for part in exercise.parts for blank in part.blanks)
    return all(each.options or each.kind in ("prose", "word") for each in blanks)


def for_menus(prompt: str, language: str) -> str:
    """Where options are chosen from a menu or typed, there is nothing to tick."""
    say = load_language(language).say
    for way in ("one", "all", "it", "every"):
        prompt = prompt.replace(say(f"tick_{way}"), say(f"choose_{way}"))
    return prompt


class Cell(int):
    """Stands for a number of an answer: it takes up a box, and cannot be printed."""

    blank: BlankView

    def __new__(cls, blank: BlankView) -> "Cell":
        cell = super().__new__(cls)
        cell.blank = blank
        return cell

    def __repr__(self, *_: object) -> NoReturn:
        raise UndefinedError(_WITHHELD.format("answer"))

    __str__ = __format__ = __repr__


class _Shown(StrictUndefined):
    """Of the right option's text, tells only what holds for every option."""

    def __contains__(self, text: str) -> bool:  # type: ignore[override]
        options = self._undefined_obj.options
        return bool(options) and all(text in option.text for option in options)


class OverrideEnvironment(SandboxedEnvironment):
    """Gives the shape of an answer where a view has no answer, and explains what else it lacks."""

    def getattr(self, obj: Any, attribute: str) -> Any:
        if hasattr(obj, attribute) or not hasattr(_RECORDS.get(type(obj)), attribute):
            return super().getattr(obj, attribute)
        if isinstance(obj, BlankView) and attribute == "answer":
            return obj.cells(Cell(obj))
        return (_Shown if attribute == "shown" else self.undefined)(
            _WITHHELD.format(attribute), obj
        )

    def getitem(self, obj: Any, argument: Any) -> Any:
        if type(obj) in _RECORDS and isinstance(argument, str):
            return self.getattr(obj, argument)
        return super().getitem(obj, argument)
