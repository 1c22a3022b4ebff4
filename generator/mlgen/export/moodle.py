"""Moodle XML: a category for each family, holding a cloze question for each variant."""

from base64 import b64encode
from collections.abc import Sequence

from mlgen.export.cloze import Cloze
from mlgen.export.exercise_html import ExerciseHtml
from mlgen.export.items import ExportItem
from mlgen.languages import load_language
from mlgen.render.formulas import plain_text
from mlgen.support.outputs import MOODLE_MARK
from mlgen.support.templates import templates_in

_AS_CHOICE = "A field cannot accept every multiple of a vector, so these are chosen from four"


class MoodleBank:
    def __init__(self, name: str, with_formulas: bool) -> None:
        self._name, self._with_formulas = name, with_formulas
        self._categories: list[dict[str, object]] = []
        self.questions = 0

    def add(self, items: Sequence[ExportItem]) -> list[tuple[str, str]]:
        """Add one family. Returns each conversion that it needed, with the part's letter."""
        first = items[0].exercise
        title, digits = plain_text(first.title), len(str(len(items)))
        questions = {
            f"{title} {number:0{digits}}": self._cloze(item) for number, item in enumerate(items, 1)
        }
        path = "/".join(map(_category_name, (self._name, f"{title} ({first.family})")))
        about = load_language(first.language).sentence("export", "category", points=first.points)
        self._categories.append({"path": path, "about": about, "questions": questions})
        self.questions += len(questions)
        return [
            (_AS_CHOICE, part.label)
            for item in items
            for part in item.exercise.parts
            if any(blank.kind == "direction" for blank in part.blanks)
        ]

    def content(self) -> bytes:
        template = templates_in("export").get_template("moodle.xml")
        return template.render(mark=MOODLE_MARK, categories=self._categories).encode()

    def _cloze(self, item: ExportItem) -> dict[str, object]:
        texts = ExerciseHtml(item.exercise, "@@PLUGINFILE@@", self._with_formulas)
        return {
            "text": Cloze(item, texts).text(),
            "solution": texts.solution(len(item.exercise.parts)),
            "pictures": {name: b64encode(png).decode() for name, png in texts.pictures.items()},
        }


def _category_name(name: str) -> str:
    """A slash is doubled. Spaces keep one at the name's end apart from the separator."""
    doubled = name.replace("/", "//")
    return doubled if name == name.strip("/") else f" {doubled} "
