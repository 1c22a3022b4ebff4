"""The built-in derivations. Each is a question file, listed and chosen as a family is."""

import re
import tomllib
from functools import cache

from mlgen.families.listing import DIFFICULTIES, FORMAT, Difficulty, FamilyMetadata, Listing
from mlgen.languages import ENGLISH
from mlgen.support.format_versions import read_utf8
from mlgen.support.locations import BUILT_IN_BANK

DERIVATIONS = "derivations"
FOLDER = BUILT_IN_BANK / DERIVATIONS


class Derivation(Listing):
    is_question_file = True

    def __init__(self, name: str, difficulty: Difficulty) -> None:
        self.id, self.topic, self.rewording = name, DERIVATIONS, None
        self.path = FOLDER / f"{name.replace('-', '_')}.md"
        self.folder, self.wordings = self.path.with_suffix(""), {ENGLISH: self.path}
        self.text = read_utf8(self.path)
        minutes = int(re.findall(r"(?m)^minutes: (\d+)", self.text)[0])
        points = sum(map(int, re.findall(r"(?m)^## Part \w \((\d+) point", self.text)))
        self.metadata = FamilyMetadata(FORMAT, difficulty, minutes, points, ("",), "", "")

    def title(self, language: str = ENGLISH) -> str:
        return str(re.findall(r"(?m)^# (.+)", self.text)[0])


@cache
def derivations() -> dict[str, Derivation]:
    listed = tomllib.loads(read_utf8(FOLDER / "difficulties.toml"))
    found = {name: Derivation(name, level) for level in DIFFICULTIES for name in listed[level]}
    return dict(sorted(found.items()))
