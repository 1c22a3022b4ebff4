"""A Canvas quiz as a QTI 1.2 package, laid out as Canvas's own exports are."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from html import escape
from itertools import count
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from mlgen.export.accepted_ranges import Span, numeral
from mlgen.export.canvas_groups import Group, Grouper, Grouping, Item, Option
from mlgen.export.items import ExportItem
from mlgen.export.words import Words

_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_PACKAGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_CANVAS = "http://canvas.instructure.com/xsd/cccv1p0"
_SETTINGS_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
_RESPONSE = "response1"


class CanvasQuiz:
    def __init__(self, name: str, with_formulas: bool, grouping: Grouping, language: str) -> None:
        self._name, self._words = name, Words(language)
        self._with_formulas, self._grouping = with_formulas, grouping
        self._groups: list[Group] = []
        self._pictures: dict[str, bytes] = {}
        self.questions = 0

    def add(self, export_items: Sequence[ExportItem]) -> list[tuple[str, str]]:
        """Add one family. Returns each conversion that it needed, with the part's letter."""
        grouper = Grouper(export_items, self._with_formulas)
        groups = list(grouper.groups(self._grouping))
        self._groups += groups
        for passages in grouper.html:
            self._pictures |= {f"images/{name}": png for name, png in passages.pictures.items()}
        self.questions += sum(len(group.items) for group in groups)
        return [each for group in groups for each in group.conversions]

    def content(self) -> bytes:
        # Canvas overwrites what has an identifier that it knows, so they follow from the content.
        quiz = _identifier(self._name, *(i.text for group in self._groups for i in group.items))
        questions, settings = f"{quiz}/{quiz}.xml", f"{quiz}/assessment_meta.xml"
        documents = {
            "imsmanifest.xml": self._manifest(quiz, questions, settings),
            questions: self._assessment(quiz),
            settings: self._settings(quiz),
        }
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name, root in documents.items():
                indent(root)
                with archive.open(_entry(name), "w") as file:
                    ElementTree(root).write(file, "UTF-8", xml_declaration=True)
            for name, picture in self._pictures.items():
                archive.writestr(_entry(name), picture)
        return content.getvalue()

    def _manifest(self, quiz: str, questions: str, settings: str) -> Element:
        manifest = Element("manifest", identifier=f"{quiz}_manifest", xmlns=_PACKAGE)
        metadata = SubElement(manifest, "metadata")
        _add(metadata, "schema", "IMS Content")
        _add(metadata, "schemaversion", "1.1.3")
        SubElement(manifest, "organizations")
        resources = SubElement(manifest, "resources")
        main = SubElement(resources, "resource", identifier=quiz, type="imsqti_xmlv1p2")
        SubElement(main, "file", href=questions)
        SubElement(main, "dependency", identifierref=f"{quiz}_settings")
        others = [(f"{quiz}_settings", _SETTINGS_TYPE, settings)]
        others += [(_identifier(path), "webcontent", path) for path in self._pictures]
        for identifier, kind, path in others:
            resource = SubElement(
                resources, "resource", identifier=identifier, type=kind, href=path
            )
            SubElement(resource, "file", href=path)
        return manifest

    def _settings(self, quiz: str) -> Element:
        settings = Element("quiz", identifier=quiz, xmlns=_CANVAS)
        _add(settings, "title", self._name)
        _add(settings, "description", f"<p>{escape(self._words('quiz'))}</p>")
        _add(settings, "shuffle_answers", "false")
        _add(settings, "quiz_type", "assignment")
        _add(settings, "points_possible", f"{sum(group.points for group in self._groups):g}")
        _add(settings, "available", "false")
        return settings

    def _assessment(self, quiz: str) -> Element:
        root = Element("questestinterop", xmlns=_QTI)
        assessment = SubElement(root, "assessment", ident=quiz, title=self._name)
        sections = SubElement(assessment, "section", ident="root_section")
        for index, group in enumerate(self._groups, 1):
            section = SubElement(sections, "section", ident=f"{quiz}_{index}", title=group.title)
            selection = _add(section, "selection_ordering/selection")
            _add(selection, "selection_number", "1")
            _add(selection, "selection_extension/points_per_item", f"{group.points:g}")
            for number, item in enumerate(group.items, 1):
                names = {"ident": f"{quiz}_{index}_{number}", "title": f"{group.title} #{number}"}
                _fill_item(SubElement(section, "item", names), item, group.points)
        return root


def _fill_item(element: Element, item: Item, points: float) -> None:
    kind = "numerical" if item.number else "multiple_dropdowns" if item.menus else "multiple_choice"
    metadata = _add(element, "itemmetadata/qtimetadata")
    for label, entry in (("question_type", f"{kind}_question"), ("points_possible", f"{points:g}")):
        field = SubElement(metadata, "qtimetadatafield")
        _add(field, "fieldlabel", label)
        _add(field, "fieldentry", entry)
    presentation = SubElement(element, "presentation")
    _add(presentation, "material/mattext", item.text, texttype="text/html")
    processing = SubElement(element, "resprocessing")
    score = {"maxvalue": "100", "minvalue": "0", "varname": "SCORE", "vartype": "Decimal"}
    _add(processing, "outcomes/decvar", **score)
    always = SubElement(processing, "respcondition", {"continue": "Yes"})
    _add(always, "conditionvar/other")
    SubElement(always, "displayfeedback", feedbacktype="Response", linkrefid="general_fb")
    if item.number:
        _add_box(presentation, processing, item.number)
    elif item.menus:
        _add_menus(presentation, processing, item.menus)
    else:
        response = SubElement(presentation, "response_lid", ident=_RESPONSE, rcardinality="Single")
        right = _add_options(response, item.options, count(1), "text/html")
        _add(_scoring(processing, "Set", 100), "varequal", right, respident=_RESPONSE)
    feedback = SubElement(element, "itemfeedback", ident="general_fb")
    _add(feedback, "flow_mat/material/mattext", item.solution, texttype="text/html")


def _add_box(presentation: Element, processing: Element, span: Span) -> None:
    """One condition only: Canvas takes every numeric condition for a right answer."""
    response = SubElement(presentation, "response_str", ident=_RESPONSE, rcardinality="Single")
    _add(_add(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
    either = SubElement(_scoring(processing, "Set", 100), "or")
    _add(either, "varequal", numeral(span.centre), respident=_RESPONSE)
    both = SubElement(either, "and")
    _add(both, "vargte", numeral(span.centre - span.margin), respident=_RESPONSE)
    _add(both, "varlte", numeral(span.centre + span.margin), respident=_RESPONSE)


def _add_menus(
    presentation: Element, processing: Element, menus: Sequence[tuple[str, Sequence[Option]]]
) -> None:
    numbers = count(1)  # Canvas looks an option up among those of all the menus
    for name, options in menus:
        response = SubElement(presentation, "response_lid", ident=f"response_{name}")
        _add(response, "material/mattext", name)
        right = _add_options(response, options, numbers, "text/plain")
        condition = _scoring(processing, "Add", 100 / len(menus))
        _add(condition, "varequal", right, respident=f"response_{name}")


def _add_options(
    response: Element, options: Sequence[Option], numbers: Iterator[int], texttype: str
) -> str:
    """Returns the identifier of the right one."""
    choice, right = SubElement(response, "render_choice"), ""
    for option in options:
        ident = str(next(numbers))
        label = SubElement(choice, "response_label", ident=ident)
        _add(label, "material/mattext", option.text, texttype=texttype)
        right = ident if option.is_right else right
    return right


def _scoring(processing: Element, action: str, score: float) -> Element:
    """Add a rule that gives this score, and return the place for its test."""
    rule = SubElement(processing, "respcondition", {"continue": "No"} if action == "Set" else {})
    test = SubElement(rule, "conditionvar")
    _add(rule, "setvar", f"{round(score, 2):g}", action=action, varname="SCORE")
    return test


def _add(parent: Element, path: str, text: str | None = None, /, **attributes: str) -> Element:
    """Add a chain of elements. The last has the text and attributes, and is returned."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def _identifier(*texts: str) -> str:
    digest = blake2b(digest_size=12)
    for text in texts:
        digest.update(text.encode() + b"\0")
    return f"mlgen_{digest.hexdigest()}"


def _entry(name: str) -> zipfile.ZipInfo:
    """Undated, so that one seed gives one file."""
    entry = zipfile.ZipInfo(name)
    entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o100644 << 16
    return entry
