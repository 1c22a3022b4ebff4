"""The words that go with a delivery: mlgen's own in the paper's language, or the instructor's."""

import re
from pathlib import Path

from mlgen.delivery.routes import Delivery
from mlgen.languages import load_language
from mlgen.model.marks import points_text
from mlgen.model.outcome import Outcome
from mlgen.model.paper import PageSettings
from mlgen.support.errors import MlgenError, suggestion
from mlgen.support.format_versions import read_utf8

PLACEHOLDERS = ("name", "id", "course", "title", "due", "mark")
_MOST_BYTES = 100_000


class Wording:
    def __init__(self, design: PageSettings, template: Path | None) -> None:
        self._design = design
        if template and template.stat().st_size > _MOST_BYTES:
            raise MlgenError(f"{template} is over {_MOST_BYTES:,} bytes. Give a short text file.")
        text = read_utf8(template).strip() if template else ""
        for name in re.findall(r"\{(\w+)\}", text):
            if name not in PLACEHOLDERS:
                known = " ".join(f"{{{each}}}" for each in PLACEHOLDERS)
                hint = suggestion(name.lower(), PLACEHOLDERS)
                raise MlgenError(f"{template}: {{{name}}} is not one of {known}.{hint}")
        subject = re.match(r"subject *:(.*)", text, re.IGNORECASE)
        self._subject = subject[1].strip() if subject else ""
        self._text = text[subject.end() if subject else 0 :].strip()

    def add_to(
        self, delivery: Delivery, code: str, outcome: Outcome | None, is_replacement: bool
    ) -> None:
        language, design, student = load_language(code), self._design, delivery.student
        values = {
            "name": student.name or student.id,
            "id": student.id,
            "course": language.heading(design.course),
            "title": language.heading(design.title),
            "due": design.due,
            "mark": "",
        }

        def say(name: str) -> str:
            return language.sentence("sending", name, **values)

        if outcome and outcome.points is not None:
            mark = f"{points_text(outcome.points)} / {points_text(outcome.max_points)}"
            values["mark"] = language.digits(mark)
        elif "{mark}" in self._subject + self._text:
            raise MlgenError("The message has {mark}, but papers and keys go with no mark.")
        kind = next(iter(delivery.contents))
        usual = [say("greeting"), *[say(kind)] * bool(delivery.files)]
        lines = [language.filled(self._text, values)] if self._text else usual
        if data := [each.name for each in delivery.files[1:] if kind == "papers"]:
            lines += [f"{say('data')} {', '.join(data)}"]
        lines += [say("marks")] * bool(values["mark"] and "{mark}" not in self._text)
        lines += [say("replacement")] * is_replacement
        delivery.subject = language.filled(self._subject, values) or say(f"{kind}_subject")
        delivery.text = "\n\n".join(lines)
