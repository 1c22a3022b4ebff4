"""The page itself: families, fonts, style and scripts in one file."""

import secrets
from base64 import b64encode
from dataclasses import dataclass
from hashlib import sha256

from mlgen.assignment.manifest_file import read_manifest
from mlgen.families.bank import open_bank
from mlgen.families.listing import DIFFICULTIES
from mlgen.generation.variant_sets import chosen_families, issued_in
from mlgen.languages import fallback_notices, load_language, phrasebook
from mlgen.planning.variant_options import PracticeOptions
from mlgen.practice.family_data import Packed, PracticeJob, packed
from mlgen.practice.fonts import font_faces, maths_outlines
from mlgen.practice.rules import reading_rules
from mlgen.practice.templates import FOLDER, filled
from mlgen.support.errors import MlgenError
from mlgen.support.outputs import PRACTICE_PAGE, Output
from mlgen.support.workers import workers_for

MOST_EXERCISES = 10_000
LONGEST_TITLE = 200
# Each uses only those before it.
_SCRIPTS = (
    *("numerals", "acceptance", "reading", "judge"),
    *("words", "progress", "formulas", "fitting", "stepper", "answers", "exercise", "page"),
)
# About as many exercises as are made in the time that a paper takes to print.
_EXERCISES_A_PAPER = 25


@dataclass(frozen=True)
class WrittenPage:
    seed: str
    families: int
    size: int
    notices: list[str]


def write_page(options: PracticeOptions) -> WrittenPage:
    out, variants, title = options.out, options.variants, options.title
    if out.suffix.lower() not in (".html", ".htm"):
        raise MlgenError(f"{out} would not open as a web page. Give --out a name ending in .html.")
    output, bank = Output(out, PRACTICE_PAGE), open_bank(options.bank)
    listings = chosen_families(bank, options.topics, options.families, options.difficulty)
    barred = [each.id for each in listings if each.metadata.practice == "none"]
    why = f'Left out, because family.toml says practice = "none": {", ".join(barred)}.'
    if not (listings := [each for each in listings if each.id not in barred]):
        raise MlgenError(f"{why} Choose other families.")
    exercises = len(listings) * variants
    if exercises > MOST_EXERCISES:
        raise MlgenError(
            f"That is {exercises:,} exercises, and a page holds at most {MOST_EXERCISES:,}. "
            "Ask for fewer --variants or fewer families."
        )
    if title and len(title) > LONGEST_TITLE:
        raise MlgenError(f"The title is over {LONGEST_TITLE} characters long. Shorten it.")
    seed = secrets.token_hex(8) if options.seed is None else options.seed
    code, issued = load_language(options.lang).code, issued_in(map(read_manifest, options.avoid))
    easier_first = sorted(listings, key=lambda each: DIFFICULTIES.index(each.metadata.difficulty))
    family_jobs = [
        PracticeJob(each, variants, seed, code, issued[each.id]) for each in easier_first
    ]
    jobs = min(options.jobs, len(family_jobs))
    with workers_for(exercises // _EXERCISES_A_PAPER, jobs, options.progress) as workers:
        families = list(workers.map(packed, family_jobs, "Drawing"))
    heading = (title or "").strip() or phrasebook("practice", code)["title"]
    notices = _notices(families, code) + [why] * bool(barred)
    output.write(content := _html(families, heading, code).encode())
    return WrittenPage(seed, len(families), len(content), bank.notices + notices)


def _html(families: list[Packed], title: str, language: str) -> str:
    scripts = [(FOLDER / f"{name}.js").read_text("utf-8") for name in _SCRIPTS]
    glyphs = {glyph for family in families for glyph in family.glyphs}
    values = {"title": title, "families": families, "outlines": dict(maths_outlines(glyphs))}
    # The fonts depend on the page's own words too, so it is first filled without them.
    bare = filled("page.html", language, **values, policy="", style="", scripts=[], reading={})
    characters = set(bare).union(*(family.characters for family in families))
    style = font_faces(characters) + (FOLDER / "page.css").read_text("utf-8")
    policy = (
        "default-src 'none'; base-uri 'none'; form-action 'none'; font-src data:; img-src data:; "
        f"style-src {_hash(style)}; script-src {' '.join(map(_hash, scripts))}"
    )
    values |= {"policy": policy, "style": style, "scripts": scripts, "reading": reading_rules()}
    return filled("page.html", language, **values)


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _notices(families: list[Packed], language: str) -> list[str]:
    notices = [
        f"{each.listing.id} has few different answers, so {each.with_issued_answers} of its "
        "variants share theirs with an issued paper. Their numbers differ."
        for each in families
        if each.with_issued_answers
    ]
    return notices + fallback_notices((each.sample for each in families), language)
