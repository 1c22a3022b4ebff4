"""Reads and marks Moodle XML as Moodle does. It shares no code with the export."""

import base64
import html
import re
from dataclasses import dataclass
from xml.etree import ElementTree

FIELD_START = re.compile(
    r"\{(\d*):(NUMERICAL|MULTICHOICE|MULTICHOICE_V|MULTIRESPONSE|SHORTANSWER):"
)
NUMBER = r"-?\d+(?:\.\d+)?"


@dataclass
class Alternative:
    credit: float
    text: str
    feedback: str


@dataclass
class Field:
    weight: int
    kind: str
    alternatives: list

    def match(self, response):
        """The first alternative that fits. A choice is answered by its position."""
        if self.kind == "MULTIRESPONSE":
            return Alternative(max(sum(self.alternatives[n].credit for n in response), 0), "", "")
        if self.kind == "SHORTANSWER":
            fitting = (each for each in self.alternatives if spells(response, each.text))
            return next(fitting, Alternative(0, "", ""))
        if self.kind != "NUMERICAL":
            return self.alternatives[response]
        for each in self.alternatives:
            centre, margin = map(float, each.text.split(":"))
            if abs(response - centre) <= margin + 1e-14 * max(1, abs(centre)):
                return each
        return Alternative(0, "", "")


@dataclass
class Question:
    category: list
    name: str
    text: str  # with {#1}, {#2}, ... where the fields were
    fields: list
    solution: str
    text_files: dict
    solution_files: dict
    type: str
    mark: str
    for_grader: str

    def score(self, responses):
        """As a share of the mark."""
        pairs = zip(self.fields, responses, strict=True)
        earned = sum(field.weight * field.match(each).credit for field, each in pairs)
        return earned / sum(field.weight for field in self.fields)


def read_moodle(content):
    questions, category = [], None
    for node in ElementTree.fromstring(content):
        if node.get("type") == "category":
            names = re.split("(?<!/)/(?!/)", node.findtext("category/text"))
            category = [name.replace("//", "/").strip() for name in names]
            continue
        text, kind = node.findtext("questiontext/text"), node.get("type")
        text, fields = extract_fields(text) if kind == "cloze" else (text, own_fields(node))
        for holder in node.iterfind(".//text/.."):
            named = re.findall(r'@@PLUGINFILE@@/([^"]+)', holder.findtext("text"))
            assert {*named} == {file.get("name") for file in holder.findall("file")}
        more = kind, node.findtext("defaultgrade"), node.findtext("graderinfo/text")
        files = [
            {file.get("name"): base64.b64decode(file.text) for file in node.findall(f"{tag}/file")}
            for tag in ("questiontext", "generalfeedback")
        ]
        solution = node.findtext("generalfeedback/text")
        questions.append(
            Question(category, node.findtext("name/text"), text, fields, solution, *files, *more)
        )
    return questions


def spells(response, pattern):
    pieces = (re.escape(each.replace(r"\*", "*")) for each in re.split(r"(?<!\\)\*+", pattern))
    return re.fullmatch(".*".join(pieces), response.strip(), re.IGNORECASE)


def own_fields(node):
    """The answers of a question that is not a cloze, as its one field."""
    if node.get("type") == "essay":
        return []
    kinds = {"numerical": "NUMERICAL", "shortanswer": "SHORTANSWER", "truefalse": "MULTICHOICE"}
    kinds["multichoice"] = "MULTICHOICE" if node.findtext("single") == "true" else "MULTIRESPONSE"
    alternatives = []
    for each in node.findall("answer"):
        credit = float(each.get("fraction")) / 100
        (listed,) = [x for x in (0, *(1 / n for n in range(1, 11))) if abs(abs(credit) - x) < 1e-5]
        text = ":".join(filter(None, [each.findtext("text"), each.findtext("tolerance")]))
        credit = listed if credit > 0 else -listed
        alternatives.append(Alternative(credit, text, each.findtext("feedback/text")))
    return [Field(1, kinds[node.get("type")], alternatives)]


def extract_fields(text):
    assert not re.search(r"\{#\d+\}", text), "Moodle would take this for a field's place"
    fields = []
    while start := FIELD_START.search(text):
        alternatives, at = [], start.end() - 1
        while not alternatives or text[at] == "~":
            alternative, at = read_alternative(text, at + 1)
            alternatives.append(alternative)
        fields.append(Field(int(start[1] or 1), start[2], alternatives))
        text = f"{text[: start.start()]}{{#{len(fields)}}}{text[at + 1 :]}"
    assert fields
    for field in fields:
        assert any(each.credit == 1 for each in field.alternatives)
        if field.kind == "NUMERICAL":
            assert all(re.fullmatch(f"{NUMBER}:{NUMBER}", each.text) for each in field.alternatives)
        else:
            assert len(field.alternatives) > 1
        assert not any("@@PLUGINFILE@@" in each.text for each in field.alternatives)
        if field.kind == "MULTIRESPONSE":
            right = sum(each.credit for each in field.alternatives)
            for each in field.alternatives:
                each.credit = (each.credit or -1) / right
    return text, fields


def read_alternative(text, at):
    prefix = re.compile(r"=|%(-?\d+)%|").match(text, at)
    credit = 1 if prefix[0] == "=" else int(prefix[1] or 0) / 100
    end = end_of(text, prefix.end() + 1, "~#}", unless_after=("\\", "&", "&amp;"))
    answer, feedback = text[prefix.end() : end], ""
    if text[end] == "#":
        start, end = end + 1, end_of(text, end + 1, "~}", unless_after=("\\",))
        feedback = text[start:end]
    return Alternative(credit, decoded(answer), decoded(feedback)), end


def end_of(text, at, marks, unless_after):
    while text[at] not in marks or text.endswith(unless_after, 0, at):
        at += 1
    return at


def decoded(text):
    return html.unescape(text).replace("\\}", "}").replace("\\#", "#")
