"""One item of QTI 1.2, as Canvas writes it."""

import re
from collections.abc import Iterator
from html import escape

from lxml.etree import _Element as Element
from lxml.etree import tostring

from mlgen.importing import keys
from mlgen.importing.calculated import NumberSets
from mlgen.importing.source import Answer, NotCarriedError, Part, SourceQuestion
from mlgen.importing.text_formats import as_html, words_of

# The types of a Common Cartridge.
_PROFILES = {"multiple_response": "multiple_answers", "fib": "short_answer"}
_OVERALL_FEEDBACK = {"correct_fb": "If right", "general_incorrect_fb": "If wrong"}
_LOOSE_MATCHES = {"TextContainsAnswer": "contain", "TextCloseEnough": "are close to"}
_ASSERTED = ".//varequal[not(ancestor::not)]"


def setting(element: Element, label: str) -> str:
    path = "string((.|itemmetadata)/qtimetadata/*[normalize-space(fieldlabel)=$label]/fieldentry)"
    return str(element.xpath(path, label=label)).strip()


class ItemReader:
    def __init__(self, item: Element, question: SourceQuestion, is_shuffled: bool) -> None:
        self._item, self._question, self._is_shuffled = item, question, is_shuffled
        self._responses = item.findall("presentation//response_lid")
        self._feedback = {each.get("ident"): _html(each) for each in item.iter("itemfeedback")}

    def read(self) -> None:
        item, question = self._item, self._question
        shared = setting(item, "parent_stimulus_item_ident")
        for each in (*(item.xpath("//item[@ident=$name]", name=shared) if shared else ()), item):
            texts = each.xpath("presentation/material | presentation/flow/material")
            question.statement += "".join(f"<div>{_html(text)}</div>" for text in texts)
        in_group = item.xpath("string(../selection_ordering//points_per_item)").strip()
        if points := in_group or setting(item, "points_possible") or setting(item, "cc_weighting"):
            question.points = keys.number_in(points)
        overall = ((say, self._feedback.pop(name, "")) for name, say in _OVERALL_FEEDBACK.items())
        question.solution = self._feedback.pop("general_fb", "") + keys.remarks(overall)
        profile = re.sub(r"^cc\.|\.v\w+$", "", setting(item, "cc_profile"))
        kind = setting(item, "question_type").removesuffix("_question")
        question.parts = self._parts(kind or _PROFILES.get(profile, profile))
        if any(map(words_of, self._feedback.values())):
            question.lose("some feedback, which belongs to no one answer")

    def _parts(self, kind: str) -> list[Part]:
        question = self._question
        match kind:
            case "multiple_choice" | "multiple_answers" | "true_false" if len(self._responses) == 1:
                options = self._options(self._responses[0])
                said = sorted(words_of(each.text).lower() for each in options)
                if kind == "true_false" and said == ["false", "true"]:
                    return [keys.truth_part(question, options)]
                return [self._choice(options, is_several=kind == "multiple_answers")]
            case "short_answer":
                return [self._short_answer()]
            case "numerical":
                return [keys.number_part(question, [*self._numbers()])]
            case "calculated":
                return [self._calculated()]
            case "essay":
                return [Part(solution=as_html(setting(self._item, "grading_notes"), "plain"))]
            case "matching":
                return [*map(self._match, self._responses)]
            case "multiple_dropdowns" | "fill_in_multiple_blanks":
                return self._gaps(are_menus=kind == "multiple_dropdowns")
            case "text_only":
                raise NotCarriedError("it is only text, with nothing to answer")
            case "":
                raise NotCarriedError("it does not state its type, as Canvas's questions do")
        raise NotCarriedError(f"mlgen has nothing like this question of the type '{kind}'")

    def _scoring(self) -> Iterator[tuple[Element, float]]:
        """Each condition that gives points, with its share of the most that one gives."""
        scores = {
            each: float(keys.number_in(each.findtext("setvar") or "0"))
            * (-1 if each.xpath("setvar[@action='Subtract']") else 1)
            for each in self._item.iterfind("resprocessing/respcondition")
        }
        most = max(scores.values(), default=0)
        return ((each, score / most) for each, score in scores.items() if score and most > 0)

    def _options(self, response: Element) -> list[Answer]:
        credits = {
            (test.text or "").strip(): credit
            for condition, credit in reversed([*self._scoring()])
            for test in condition.xpath(_ASSERTED)
            if test.get("respident") == response.get("ident") or not self._responses[1:]
        }
        # The gaps or pairs of one question each have their own share.
        most = max(credits.values(), default=0) if self._responses[1:] else 1
        labels = {each: each.get("ident", "") for each in response.iter("response_label")}
        return [
            Answer(_html(each), credits.get(name, 0) / (most or 1), self._feedback_for(name))
            for each, name in labels.items()
        ]

    def _feedback_for(self, answer: str) -> str:
        path = f"resprocessing/respcondition[{_ASSERTED}[normalize-space()=$answer]]/*/@linkrefid"
        names = [f"{answer}_fb", *self._item.xpath(path, answer=answer)]
        return "".join(self._feedback.pop(name, "") for name in names)

    def _choice(self, options: list[Answer], is_several: bool = False) -> Part:
        is_shuffled = self._is_shuffled or self._item.xpath(".//render_choice[@shuffle='Yes']")
        return keys.choice_part(self._question, options, is_several, keeps_order=not is_shuffled)

    def _match(self, response: Element) -> Part:
        prompt = "".join(map(_html, response.iterfind("material")))
        part = keys.matching_part(self._question, prompt, self._options(response))
        name = response.get("ident", "").removeprefix("response_")
        part.solution = keys.remarks([("If wrong", self._feedback.pop(f"{name}_fb", ""))])
        return part

    def _gaps(self, are_menus: bool) -> list[Part]:
        question, marks = self._question, dict[str, str]()
        waiting = {f"[{x.get('ident', '').removeprefix('response_')}]": x for x in self._responses}

        def gap(found: re.Match[str]) -> str:
            if (response := waiting.pop(found[0], None)) is not None:
                marks[found[0]] = question.add_gap(self._gap(response, are_menus))
            return marks.get(found[0], found[0])

        question.statement = re.sub(r"\[[^\[\]]+\]", gap, question.statement)
        if waiting:
            raise NotCarriedError(f"the gap {min(waiting)} is not in its text")
        return question.parts

    def _gap(self, response: Element, is_menu: bool) -> Part:
        """Every spelling that a gap lists is right, though Canvas scores only the first."""
        options = self._options(response)
        if is_menu or {*response.xpath(".//@answer_type")} & {"dropdown", "wordbank"}:
            return self._choice(options)
        return self._word([Answer(words_of(x.text), 1, x.feedback) for x in options], response)

    def _short_answer(self) -> Part:
        texts = [
            ((test.text or "").strip(), credit)
            for condition, credit in self._scoring()
            for test in condition.xpath(_ASSERTED)
        ]
        answers = [Answer(text, credit, self._feedback_for(text)) for text, credit in texts]
        return self._word(answers, self._item)

    def _word(self, answers: list[Answer], within: Element) -> Part:
        for rule in (*within.xpath(".//@scoring_algorithm"), setting(within, "scoring_algorithm")):
            if rule == "TextRegex":
                raise NotCarriedError("its right answer is a regular expression")
            if rule in _LOOSE_MATCHES:
                self._question.lose(f"accepting answers that {_LOOSE_MATCHES[rule]} the right one")
        minds_case = bool(within.xpath(".//*[@case='Yes' or @ignore_case='false']"))
        return keys.word_part(self._question, answers, minds_case, has_wildcards=False)

    def _numbers(self) -> Iterator[Answer]:
        for condition, credit in self._scoring():
            names = condition.xpath("displayfeedback/@linkrefid")
            feedback = "".join(self._feedback.pop(name, "") for name in names)
            lows, highs = (
                condition.xpath(f".//var{x}/text() | .//var{x}e/text()") for x in ("gt", "lt")
            )
            if len(lows) != len(highs) or condition.find(".//not") is not None:
                raise NotCarriedError("its range of right answers lacks an end")
            ranges = [
                f"{low.strip()}..{high.strip()}" for low, high in zip(lows, highs, strict=True)
            ]
            for text in (*condition.xpath(".//varequal/text()"), *ranges):
                yield Answer(text, credit, feedback)
                feedback = ""

    def _calculated(self) -> Part:
        item, question = self._item, self._question
        listed = item.findall(".//var_set")
        values = [{x.get("name", ""): x.text or "" for x in each.iter("var")} for each in listed]
        sets = NumberSets(question, values)
        question.statement = sets.in_canvas_text(question.statement)
        tolerance = item.findtext(".//answer_tolerance", "").strip()
        tolerance += "%" * bool(item.xpath(".//answer_tolerance[@margin_type='percent']"))
        places = keys.number_in(item.xpath("string(.//formulas/@decimal_places)") or "0")
        answers = [each.findtext("answer", "") for each in listed]
        steps = item.xpath(".//formulas/formula/text()")
        return Part(sets.canvas_key(steps, answers, tolerance, min(abs(int(places)), 14)))


def _html(element: Element) -> str:
    pieces = []
    for each in element.iter("mattext", "matemtext", "matimage", "mataudio", "matvideo"):
        if not each.tag.endswith("text"):
            tag = "img" if each.tag == "matimage" else "video"
            pieces.append(f'<{tag} src="{escape(each.get("uri", ""))}"></{tag}>')
        elif len(each):  # HTML that was not escaped
            inner = (tostring(child, encoding="unicode") for child in each)
            pieces += [escape(each.text or ""), *inner]
        else:
            is_html = each.get("texttype") == "text/html"
            pieces.append(as_html(each.text or "", "html" if is_html else "plain"))
    return "".join(pieces)
