"""Files for students to use online: a practice page, and question banks for Moodle and Canvas."""

import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from mlgen.api.keywords import keywords_from
from mlgen.export.options import ExportOptions
from mlgen.families.bank import open_bank
from mlgen.planning.plan import AnyNames, names
from mlgen.support.errors import MlgenError
from mlgen.support.files import Places, as_paths
from mlgen.support.outputs import PRACTICE_PAGE, Output
from mlgen.support.workers import Progress

if TYPE_CHECKING:
    from mlgen.export.exporter import Exported


@dataclass(frozen=True)
class PracticeResult:
    seed: str
    families: int
    size: int
    notices: list[str]


def make_practice_page(
    out: Path,
    *,
    variants: int,
    topics: AnyNames = (),
    families: AnyNames = (),
    difficulty: AnyNames = (),
    seed: str | None = None,
    avoid: Places = (),
    title: str | None = None,
    bank: Places = (),
    lang: str | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> PracticeResult:
    from mlgen.generation.variant_sets import chosen_families
    from mlgen.practice.page import practice_page

    if out.suffix.lower() not in (".html", ".htm"):
        raise MlgenError(f"{out} would not open as a web page. Give --out a name ending in .html.")
    output = Output(out, PRACTICE_PAGE)
    seed = secrets.token_hex(8) if seed is None else seed
    opened = open_bank(as_paths(bank))
    page = practice_page(
        chosen_families(opened, *map(names, (topics, families, difficulty))),
        variants,
        seed,
        language=lang,
        title=title,
        avoid=as_paths(avoid),
        jobs=jobs,
        progress=progress,
    )
    output.write(content := page.html.encode())
    return PracticeResult(seed, page.families, len(content), opened.notices + page.notices)


@keywords_from(ExportOptions)
def export_questions(options: ExportOptions) -> "Exported":
    from mlgen.export.exporter import export

    return export(options)
