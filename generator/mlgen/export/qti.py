"""A Canvas quiz as a QTI 1.2 package, laid out as Canvas's own exports are."""

import io
import zipfile
from collections.abc import Sequence
from hashlib import blake2b

from mlgen.export.accepted_ranges import numeral
from mlgen.export.canvas_groups import Group, Grouper
from mlgen.export.items import ExportItem
from mlgen.languages import load_language
from mlgen.planning.variant_options import Grouping
from mlgen.support.templates import templates_in


class CanvasQuiz:
    def __init__(self, name: str, with_formulas: bool, grouping: Grouping, language: str) -> None:
        self._name, self._language = name, load_language(language)
        self._with_formulas, self._grouping = with_formulas, grouping
        self._groups: list[Group] = []
        self._pictures: dict[str, bytes] = {}
        self.questions = 0

    def add(self, items: Sequence[ExportItem]) -> list[tuple[str, str]]:
        """Add one family. Returns each conversion that it needed, with the part's letter."""
        grouper = Grouper(items, self._with_formulas)
        groups = list(grouper.groups(self._grouping))
        self._groups += groups
        pictures = {f"images/{n}": x for texts in grouper.texts for n, x in texts.pictures.items()}
        written = "".join(item.html for group in groups for item in group.items)
        self._pictures |= {path: each for path, each in pictures.items() if path in written}
        self.questions += sum(len(group.items) for group in groups)
        return items[0].differences() + [each for group in groups for each in group.conversions]

    def content(self) -> bytes:
        # Canvas overwrites what has an identifier that it knows, so they follow from the content.
        quiz = _identifier(self._name, *(i.html for group in self._groups for i in group.items))
        values = {
            "quiz": quiz,
            "title": self._name,
            "description": self._language.sentence("export", "quiz"),
            "groups": self._groups,
            "pictures": {_identifier(path): path for path in self._pictures},
            "numeral": numeral,
        }
        documents = {
            "imsmanifest.xml": "qti_manifest.xml",
            f"{quiz}/{quiz}.xml": "qti_questions.xml",
            f"{quiz}/assessment_meta.xml": "qti_settings.xml",
        }
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name, template in documents.items():
                with archive.open(_entry(name), "w") as file:
                    templates_in("export").get_template(template).stream(values).dump(file, "utf-8")
            for name, picture in self._pictures.items():
                archive.writestr(_entry(name), picture)
        return content.getvalue()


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
