"""Reads and marks a QTI package as classic Canvas quizzes do. It shares no code with the export."""

import io
import re
import zipfile
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal, InvalidOperation
from xml.etree import ElementTree


@dataclass
class Item:
    ident: str
    kind: str
    text: str
    solution: str
    ranges: list  # of (exact, margin)
    choices: dict  # by the response's name, a list of (text, is right)
    spellings: list = ()
    comments: list = ()  # for each option

    def score(self, *responses):
        """As a share of the points. A number is answered by its text, a choice by its position."""
        if self.kind == "numerical_question":
            (typed,) = responses
            return float(any(abs(kept(typed) - exact) <= margin for exact, margin in self.ranges))
        if self.kind == "short_answer_question":
            return float(responses[0].strip().lower() in map(str.lower, self.spellings))
        if self.kind == "multiple_answers_question":
            rights = [is_right for _, is_right in self.choices["response1"]]
            return max(sum(1 if rights[each] else -1 for each in responses[0]), 0) / sum(rights)
        pairs = zip(self.choices.values(), responses, strict=True)
        return sum(options[chosen][1] for options, chosen in pairs) / len(responses)


@dataclass
class Group:
    title: str
    pick: int
    points: float
    items: list


@dataclass
class Quiz:
    title: str
    points: float
    groups: list
    files: dict


def kept(text):
    """Four decimals, and 0 for what is no number."""
    try:
        return Decimal(text).quantize(Decimal("0.0001"), ROUND_HALF_UP)
    except InvalidOperation:
        return Decimal(0)


def read_canvas(content):
    archive = zipfile.ZipFile(io.BytesIO(content))

    def parsed(name):
        root = ElementTree.fromstring(archive.read(name))
        for node in root.iter():
            node.tag = node.tag.rpartition("}")[2]
        return root

    resources = parsed("imsmanifest.xml").findall("resources/resource")
    paths = {each.get("identifier"): each.find("file").get("href") for each in resources}
    (main,) = [each for each in resources if each.get("type") == "imsqti_xmlv1p2"]
    assessment = parsed(paths[main.get("identifier")]).find("assessment")
    settings = parsed(paths[main.find("dependency").get("identifierref")])
    assert settings.get("identifier") == assessment.get("ident")
    groups = [
        Group(
            section.get("title"),
            int(section.findtext("selection_ordering/selection/selection_number")),
            float(section.findtext("selection_ordering/selection/*/points_per_item")),
            [read_item(node) for node in section.findall("item")],
        )
        for section in assessment.findall("section/section")
    ]
    idents = [item.ident for group in groups for item in group.items]
    assert len(set(idents)) == len(idents), "Canvas would overwrite one item with another"
    pictures = [each.get("href") for each in resources if each.get("type") == "webcontent"]
    files = {path: archive.read(path) for path in pictures}
    return Quiz(
        settings.findtext("title"), float(settings.findtext("points_possible")), groups, files
    )


def read_item(node):
    metadata = {each[0].text: each[1].text for each in node.iter("qtimetadatafield")}
    kind, text = metadata["question_type"], node.findtext("presentation/material/mattext")
    assert len(text) <= 16 * 1024, "Canvas would replace the text"
    rules = node.findall("resprocessing/respcondition")
    solution = node.findtext("itemfeedback[@ident='general_fb']/flow_mat/material/mattext")
    if kind == "numerical_question":
        ranges = [read_range(rule) for rule in rules if rule.find("conditionvar/other") is None]
        return Item(node.get("ident"), kind, text, solution, ranges, {})
    if kind in ("short_answer_question", "essay_question"):
        spellings = [each.text for each in node.iter("varequal")]
        assert bool(spellings) == (kind == "short_answer_question")
        return Item(node.get("ident"), kind, text, solution, [], {}, spellings)
    has_menus = kind == "multiple_dropdowns_question"
    assert has_menus or re.fullmatch("(multiple_choice|multiple_answers|true_false)_question", kind)
    scoring = "setvar[@action='Add']" if has_menus else "setvar"
    # An option is found by its identifier alone, and the last rule that names it decides.
    worth = {
        named.text: float(rule.findtext(scoring, 0))
        for rule in rules
        for named in rule.findall("conditionvar/varequal") + rule.findall("*/and/varequal")
    }
    right = {ident for ident in worth if worth[ident]}
    links = {
        r.findtext("*/varequal"): x.get("linkrefid")
        for r in rules
        for x in r.iter("displayfeedback")
    }
    comments = [
        node.findtext(f"itemfeedback[@ident='{links.get(label.get('ident'))}']//mattext")
        for label in node.iter("response_label")
    ]
    choices = {
        response.get("ident").removeprefix("response_"): [
            (label.findtext("material/mattext"), label.get("ident") in right)
            for label in response.iter("response_label")
        ]
        for response in node.iter("response_lid")
    }
    assert not has_menus or all(text.count(f"[{name}]") == 1 for name in choices)
    return Item(node.get("ident"), kind, text, solution, [], choices, comments=comments)


def read_range(rule):
    """Whatever score the rule sets, it is a right answer. The two importers read opposite sides."""
    exact, low, high = (
        rule.findtext(f"conditionvar/or/{path}") for path in ("varequal", "*/vargte", "*/varlte")
    )
    assert kept(exact) - kept(low) == kept(high) - kept(exact)
    return kept(exact), kept(high) - kept(exact)
