"""Moodle XML."""

import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from urllib.parse import unquote

from lxml.etree import _Element as Element
from lxml.etree import tostring

from mlgen.importing import keys
from mlgen.importing.calculated import NumberSets
from mlgen.importing.cloze import with_gaps
from mlgen.importing.source import Answer, Found, NotCarriedError, Number, Part, SourceQuestion
from mlgen.importing.text_formats import as_html, words_of

_CLOZE = ("cloze", "multianswer")
_FILES = "@@PLUGINFILE@@/"
_OVERALL_FEEDBACK = {
    "correctfeedback": "If right",
    "partiallycorrectfeedback": "If partly right",
    "incorrectfeedback": "If wrong",
}
_STOCK_FEEDBACK = re.compile(r"Your answer is (?:partially |in)?correct\.")


def category_path(typed: str) -> tuple[str, ...]:
    """Without the $course$/top that Moodle puts first. A slash in a name is doubled."""
    names = [each.strip().replace("//", "/") for each in re.findall(r"(?://|[^/])+", typed)]
    names = [each for each in names if each and not re.fullmatch(r"\$\w+\$", each)]
    return tuple(names[1:] if names[:1] == ["top"] else names)


def moodle_questions(quiz: Element, category: tuple[str, ...]) -> Iterator[Found]:
    path = category
    for element in quiz.iterfind("question"):
        if element.get("type") == "category":
            path = category_path(_text(element.find("category"))) or category
        else:
            reader = _Reader(element, path)
            yield reader.question, reader.read


class _Reader:
    def __init__(self, element: Element, category: tuple[str, ...]) -> None:
        self._element, self._files = element, list[Element]()
        self._with_numbers: Callable[[str], str] = str
        name = words_of(_text(element.find("name")))
        self.question = SourceQuestion(name, category, self._picture)

    def read(self) -> None:
        question, element, kind = self.question, self._element, self._element.get("type", "")
        if kind.startswith("calculated"):
            self._sets = NumberSets(question, self._listed_sets())
            self._with_numbers = self._sets.in_moodle_text
        gaps = partial(with_gaps, question) if kind in _CLOZE else str
        question.statement = self._html(element.find("questiontext"), gaps)
        if self._field("image"):  # as Moodle 1.9 wrote a picture
            self._files += element.findall("image_base64")
            address = len(self._files) - 1 if self._field("image_base64") else "none"
            question.statement += f'<p><img src="{_FILES}{address}/"></p>'
        if points := self._field("defaultgrade") or self._field("defaultmark"):
            question.points = keys.number_in(points)
        if kind not in _CLOZE:
            question.parts = self._parts(kind)
        overall = [(say, self._html(element.find(tag))) for tag, say in _OVERALL_FEEDBACK.items()]
        question.solution = self._html(element.find("generalfeedback")) + keys.remarks(
            (say, html) for say, html in overall if not _STOCK_FEEDBACK.fullmatch(words_of(html))
        )
        if any(words_of(_text(hint)) for hint in element.iterfind("hint")):
            question.lose("its hints")

    def _parts(self, kind: str) -> list[Part]:
        question = self.question
        match kind:
            case "multichoice" | "calculatedmulti":
                is_several = not self._is_on("single", True)
                keeps_order = not self._is_on("shuffleanswers", False)
                return [keys.choice_part(question, self._answers(True), is_several, keeps_order)]
            case "truefalse":
                return [keys.truth_part(question, self._answers())]
            case "shortanswer":
                minds_case = self._is_on("usecase", False)
                return [keys.word_part(question, self._answers(), minds_case, has_wildcards=True)]
            case "numerical":
                return [self._with_unit(keys.number_part(question, self._answers()))]
            case "calculated" | "calculatedsimple":
                return [self._with_unit(self._calculated())]
            case "essay":
                question.statement += self._html(self._element.find("responsetemplate"))
                if self._is_on("attachments", False):
                    question.lose("the files that students could attach")
                return [Part(solution=self._html(self._element.find("graderinfo")))]
            case "matching" | "match":
                pairs = [
                    (self._html(each), as_html(_text(each.find("answer")), "moodle"))
                    for each in self._element.iterfind("subquestion")
                ]
                return keys.matching_parts(question, pairs)
            case "gapselect" | "ddwtos":
                question.statement = re.sub(r"\[\[(\d{1,4})\]\]", self._gap, question.statement)
                return question.parts
            case "description":
                raise NotCarriedError("it is only text, with nothing to answer")
        raise NotCarriedError(f"mlgen has nothing like the type '{kind}'")

    def _answers(self, are_html: bool = False) -> list[Answer]:
        answers, is_numerical = [], self._element.get("type") == "numerical"
        for each in self._element.iterfind("answer"):
            text = self._html(each) if are_html else _text(each)
            if is_numerical and text != "*":
                text += ":" + each.findtext("tolerance", "")
            credit = float(keys.number_in(each.get("fraction", "0"))) / 100
            answers.append(Answer(text, credit, self._html(each.find("feedback"))))
        return answers

    def _gap(self, found: re.Match[str]) -> str:
        """[[2]] is filled by the second option, and offers all those of its group."""
        listed = self._element.xpath("selectoption | dragbox")
        if not 0 < int(found[1]) <= len(listed):
            raise NotCarriedError(f"the gap {found[0]} has no option")
        right = listed[int(found[1]) - 1]
        texts = (
            _text(each) for each in listed if each.findtext("group") == right.findtext("group")
        )
        options = [Answer(as_html(x, "moodle"), x == _text(right)) for x in dict.fromkeys(texts)]
        keeps_order = not self._is_on("shuffleanswers", True)
        return self.question.add_gap(keys.choice_part(self.question, options, False, keeps_order))

    def _calculated(self) -> Part:
        answers = self._answers()
        right, *others = keys.right_answers(self.question, answers)
        if others:
            raise NotCarriedError("several formulas earn full marks")
        if any(words_of(each.feedback) for each in answers if each is not right):
            self.question.lose("the feedback for wrong formulas")
        element = self._element.findall("answer")[answers.index(right)]
        tolerance = keys.number_in(element.findtext("tolerance") or "0")
        kind = element.findtext("tolerancetype", "1").strip()
        key = self._sets.moodle_key(right.text, tolerance, kind)
        return Part(key, solution=keys.remarks([("If right", right.feedback)]))

    def _listed_sets(self) -> list[dict[str, str]]:
        """Moodle gives a student the items with one number, up to the last that all names have."""
        sets, definitions = defaultdict[str, dict[str, str]](dict), 0
        for definition in self._element.iterfind("dataset_definitions/dataset_definition"):
            name, definitions = _text(definition.find("name")), definitions + 1
            for item in definition.iterfind("dataset_items/dataset_item"):
                sets[item.findtext("number", "").strip()][name] = item.findtext("value", "")
        if self._is_on("synchronize", False):
            self.question.lose("sharing its numbers with other questions")
        return [each for each in sets.values() if len(each) == definitions]

    def _with_unit(self, part: Part) -> Part:
        assert isinstance(part.key, Number)
        for each in self._element.iterfind("units/unit"):
            unit = " ".join(each.findtext("unit_name", "").split())
            if not part.key.unit and keys.number_in(each.findtext("multiplier") or "1") == 1:
                part.key = replace(part.key, unit=unit)
            else:
                self.question.lose(f"answers in the unit '{unit}'")
        if part.key.unit and self._is_on("unitgradingtype", False):
            self.question.lose("marks for the unit, which is now printed beside the box")
        return part

    def _html(self, element: Element | None, gaps: Callable[[str], str] = str) -> str:
        """Two texts may each have their own file of one name, so files are known by number."""
        if element is None:
            return ""
        usual = self._element.xpath("string(questiontext/@format)") or "moodle"
        html = self._with_numbers(as_html(gaps(_text(element)), element.get("format", usual)))
        files = {
            x.get("path", "/").lstrip("/") + x.get("name", ""): x for x in element.findall("file")
        }

        def numbered(found: re.Match[str]) -> str:
            if (file := files.get(unquote(found[1]))) is None:
                return found[0]
            self._files.append(file)
            return f"{_FILES}{len(self._files) - 1}/{found[1]}"

        return re.sub(rf"""{_FILES}([^"'?#<>]+)""", numbered, html)

    def _picture(self, address: str) -> bytes | None:
        found = re.match(rf"{_FILES}([0-9]{{1,6}})/", address)
        try:
            return b64decode(self._files[int(found[1])].text or "") if found else None
        except (IndexError, ValueError):
            return None

    def _field(self, tag: str) -> str:
        return str(self._element.findtext(tag, "")).strip()

    def _is_on(self, tag: str, usually: bool) -> bool:
        return said.lower() not in ("0", "false") if (said := self._field(tag)) else usually


def _text(element: Element | None) -> str:
    """HTML that was typed without CDATA has become elements."""
    if element is None:
        return ""
    inner = element.find("text")
    if inner is None:
        return str(element.text or "").strip()
    return (
        str(inner.text or "") + "".join(map(partial(tostring, encoding="unicode"), inner))
    ).strip()
