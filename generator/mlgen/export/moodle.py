"""Moodle XML: a category for each exercise, holding a question for each variant."""

from base64 import b64encode
from collections.abc import Iterator, Sequence

from mlgen.export.exercise_html import ExerciseHtml
from mlgen.export.items import ExportItem
from mlgen.export.moodle_questions import question_for
from mlgen.languages import load_language
from mlgen.model.exercise import Exercise, Part
from mlgen.render.formulas import plain_text
from mlgen.support.outputs import MOODLE_MARK
from mlgen.support.templates import templates_in

_AS_CHOICE = "A field cannot accept every multiple of a vector, so these are chosen from four"
_SET_APART = (
    "A Moodle question cannot mix essays or bonus parts with others, so each of these is a "
    "question of its own, with the whole story and its variant's number"
)
_BONUS = "Moodle has no bonus marks, so leave these out of the quiz, or let them count in full"


class MoodleBank:
    def __init__(self, name: str, with_formulas: bool) -> None:
        self._name, self._with_formulas = name, with_formulas
        self._categories: list[dict[str, object]] = []
        self.questions = 0

    def add(self, items: Sequence[ExportItem]) -> list[tuple[str, str]]:
        """Add one family. Returns each conversion that it needed, with the part's letter."""
        first, digits = items[0].exercise, len(str(len(items)))
        title, language, pieces = (
            plain_text(first.title),
            load_language(first.language),
            _pieces(first),
        )
        texts = [ExerciseHtml(item, "@@PLUGINFILE@@", self._with_formulas) for item in items]
        categories: list[dict[str, object]] = []
        for parts in pieces:
            letters = ", ".join(language.letter(first.parts[each].label) for each in parts)
            suffix = [f"({letters})"] * (len(pieces) > 1)
            questions = {
                " ".join([title, f"{number:0{digits}}", *suffix]): _question(
                    item, html, parts if suffix else range(len(item.exercise.parts))
                )
                for number, (item, html) in enumerate(zip(items, texts, strict=True), 1)
            }
            names = (self._name, f"{title} ({first.family})", *(f"{title} {x}" for x in suffix))
            points = sum(first.parts[each].points for each in parts)
            about = language.sentence("export", "category" if items[1:] else "lone", points=points)
            path = "/".join(map(_category_name, names))
            categories.append({"path": path, "about": about, "questions": questions})
        self._categories += categories
        self.questions += len(pieces) * len(items)
        return [each for item in items for each in _conversions(item)]

    def content(self) -> bytes:
        template = templates_in("export").get_template("moodle.xml")
        values = {"mark": MOODLE_MARK, "categories": self._categories, "b64encode": b64encode}
        return template.render(values).encode()


def _pieces(exercise: Exercise) -> list[list[int]]:
    """The parts of each question: those that Moodle marks stay together, but for a bonus."""
    pieces: dict[int | None, list[int]] = {}
    for index, part in enumerate(exercise.parts):
        pieces.setdefault(index if _stands_alone(part) else None, []).append(index)
    return [*pieces.values()]


def _stands_alone(part: Part) -> bool:
    return part.is_bonus or part.blanks[0].kind == "prose"


def _question(item: ExportItem, texts: ExerciseHtml, parts: Sequence[int]) -> dict[str, object]:
    return {
        "asked": question_for(item, texts, parts),
        "points": sum(item.exercise.parts[each].points for each in parts),
        "solution": texts.solution(parts),
        "pictures": texts.pictures,
    }


def _conversions(item: ExportItem) -> Iterator[tuple[str, str]]:
    yield from item.differences()
    for part in item.exercise.parts:
        if any(blank.kind == "direction" for blank in part.blanks):
            yield _AS_CHOICE, part.label
        if _stands_alone(part) and item.exercise.parts[1:]:
            yield _SET_APART, part.label
        if part.is_bonus:
            yield _BONUS, part.label


def _category_name(name: str) -> str:
    """A slash is doubled. Spaces keep one at the name's end apart from the separator."""
    doubled = name.replace("/", "//")
    return doubled if name == name.strip("/") else f" {doubled} "
