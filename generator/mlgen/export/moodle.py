"""Moodle XML: a category for each family, holding a cloze question for each variant."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from xml.dom.minidom import Document, Element

from mlgen.export.cloze import Cloze
from mlgen.export.exercise_html import ExerciseHtml
from mlgen.export.items import ExportItem
from mlgen.export.words import Words
from mlgen.render.formulas import plain_text
from mlgen.support.outputs import MOODLE_MARK

_AS_CHOICE = "A field cannot accept every multiple of a vector, so these are chosen from four"


class MoodleBank:
    def __init__(self, name: str, with_formulas: bool) -> None:
        self._name, self._with_formulas = name, with_formulas
        # minidom, since ElementTree cannot write the CDATA in which Moodle keeps its HTML.
        self._document = Document()
        self._document.appendChild(self._document.createComment(MOODLE_MARK))
        self._quiz = self._document.createElement("quiz")
        self._document.appendChild(self._quiz)
        self.questions = 0

    def add(self, items: Sequence[ExportItem]) -> list[tuple[str, str]]:
        """Add one family. Returns each conversion that it needed, with the part's letter."""
        first = items[0].exercise
        title, digits = plain_text(first.title), len(str(len(items)))
        questions = [
            self._cloze(f"{title} {number:0{digits}}", item) for number, item in enumerate(items, 1)
        ]
        about = Words(first.language)("category", points=first.points)
        for question in (self._category(f"{title} ({first.family})", about), *questions):
            self._quiz.appendChild(question)
        self.questions += len(questions)
        return [*_conversions(items)]

    def content(self) -> bytes:
        return self._document.toprettyxml("  ", encoding="UTF-8")

    def _category(self, title: str, about: str) -> Element:
        # A slash in a name is doubled. Spaces keep one at its end apart from the separator.
        names = (name.replace("/", "//") for name in (self._name, title))
        path = "/".join(f" {name} " if name != name.strip("/") else name for name in names)
        question = self._element(None, "question", type="category")
        self._text(self._element(question, "category"), f"$course$/top/{path}")
        self._text(self._element(question, "info", format="plain_text"), about)
        return question

    def _cloze(self, name: str, item: ExportItem) -> Element:
        exercise = item.exercise
        passages = ExerciseHtml(exercise, "@@PLUGINFILE@@", self._with_formulas)
        question = self._element(None, "question", type="cloze")
        self._text(self._element(question, "name"), name)
        text = Cloze(item, passages).text()
        solution = passages.solution(len(exercise.parts))
        self._html(question, "questiontext", text, passages.pictures)
        self._html(question, "generalfeedback", solution, passages.pictures)
        return question

    def _html(self, parent: Element, tag: str, html: str, pictures: Mapping[str, bytes]) -> None:
        field = self._element(parent, tag, format="html")
        self._element(field, "text").appendChild(self._document.createCDATASection(html))
        for name, content in pictures.items():
            if name in html:
                file = self._element(field, "file", name=name, path="/", encoding="base64")
                file.appendChild(self._document.createTextNode(base64.b64encode(content).decode()))

    def _text(self, parent: Element, text: str) -> None:
        self._element(parent, "text").appendChild(self._document.createTextNode(text))

    def _element(self, parent: Element | None, tag: str, /, **attributes: str) -> Element:
        element = self._document.createElement(tag)
        for name, value in attributes.items():
            element.setAttribute(name, value)
        if parent is not None:
            parent.appendChild(element)
        return element


def _conversions(items: Sequence[ExportItem]) -> Iterator[tuple[str, str]]:
    for part in (part for item in items for part in item.exercise.parts):
        if any(blank.kind == "direction" for blank in part.blanks):
            yield _AS_CHOICE, part.label
