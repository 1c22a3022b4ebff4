"""The page itself: families, fonts, style and scripts in one file."""

import secrets
from base64 import b64encode
from dataclasses import dataclass
from hashlib import sha256

from mlgen.assignment.manifest_file import read_manifest
from mlgen.families.listing import DIFFICULTIES
from mlgen.generation.source_choice import chosen_sources, shortfall
from mlgen.generation.variant_sets import Wanted
from mlgen.languages import ENGLISH, fallback_notices, load_language, phrasebook
from mlgen.planning.variant_options import PracticeOptions
from mlgen.practice.family_data import Packed, packed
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
    *("numerals", "parsing", "comparing", "expressions"),
    *("acceptance", "spelling", "reading", "judge"),
    *("words", "progress", "formulas", "fitting", "stepper", "answers", "exercise", "page"),
)
# About as many exercises as are made in the time that a paper takes to print.
_EXERCISES_A_PAPER = 25


@dataclass(frozen=True)
class WrittenPage:
    seed: str
    families: int
    variants: int
    size: int
    notices: list[str]


def write_page(options: PracticeOptions) -> WrittenPage:
    out, variants, title = options.out, options.variants, options.title
    if out.suffix.lower() not in (".html", ".htm"):
        raise MlgenError(f"{out} would not open as a web page. Give --out a name ending in .html.")
    output = Output(out, PRACTICE_PAGE)
    sources, notices = chosen_sources(options, map(read_manifest, options.avoid), for_practice=True)
    exercises = sum(source.most(variants) for source in sources)
    if exercises > MOST_EXERCISES:
        raise MlgenError(
            f"That is {exercises:,} exercises, and a page holds at most {MOST_EXERCISES:,}. "
            "Ask for fewer --variants or fewer families."
        )
    if title and len(title) > LONGEST_TITLE:
        raise MlgenError(f"The title is over {LONGEST_TITLE} characters long. Shorten it.")
    seed = secrets.token_hex(8) if options.seed is None else options.seed
    code = load_language(options.lang).code
    sources.sort(key=lambda each: (*DIFFICULTIES, each.level).index(each.level))
    jobs = [(source, Wanted(variants, (seed, "practice"), code, True)) for source in sources]
    most_workers = min(options.jobs, len(jobs))
    with workers_for(exercises // _EXERCISES_A_PAPER, most_workers, options.progress) as workers:
        results = list(workers.map(packed, jobs, "Drawing"))
    for source, result in zip(sources, results, strict=True):
        notices += shortfall(source, len(result.keys) if result else 0, variants)
    if not (families := [*filter(None, results)]):
        raise MlgenError(f"{' '.join(notices)} Choose other families or questions.")
    heading = (title or "").strip() or phrasebook("practice", code)["title"]
    output.write(content := _html(families, heading, code).encode())
    total = sum(len(each.keys) for each in families)
    return WrittenPage(seed, len(families), total, len(content), notices + _notices(families, code))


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
        f"{each.source.name} has few different answers, so {each.with_issued_answers} of its "
        "variants share theirs with an issued paper. Their numbers differ."
        for each in families
        if each.with_issued_answers
    ]
    if unchanging := [each.unchanging for each in families if each.unchanging]:
        notices.append(
            "The page shows the very answers that a paper would have for: "
            f"{', '.join(unchanging)}. To leave out what an assignment asks, add --avoid DIR."
        )
    in_english = (each.sample for each in families if each.sample.language == ENGLISH)
    return notices + fallback_notices(in_english, language)
