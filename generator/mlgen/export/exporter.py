"""Draws the variants, hands them to a format, and reports what the format had to change."""

import secrets
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mlgen.assignment.manifest_file import read_manifest
from mlgen.export.canvas_groups import Grouping
from mlgen.export.items import ExportItem, UnexportableError, UnexportableVariantError
from mlgen.export.moodle import MoodleBank
from mlgen.export.qti import CanvasQuiz
from mlgen.families.bank import open_bank
from mlgen.families.exercise_builder import compose
from mlgen.families.family import load_family
from mlgen.generation.variant_sets import DrawnVariant, chosen_families, draw_variant_set, issued_in
from mlgen.languages import ENGLISH, fallback_notices, load_language
from mlgen.support.errors import MlgenError
from mlgen.support.outputs import CANVAS_QUIZ, MOODLE_BANK, Output
from mlgen.support.workers import Progress

MOST_VARIANTS = 5000
LONGEST_NAME = 100
_SUFFIXES = {"moodle": ".xml", "canvas": ".zip"}


@dataclass(frozen=True, kw_only=True)
class Request:
    system: Literal["moodle", "canvas"]
    out: Path
    name: str
    variants: int
    topics: Sequence[str] = ()
    families: Sequence[str] = ()
    difficulty: Sequence[str] = ()
    seed: str | None = None
    formulas: Literal["given", "none"] = "given"
    avoid: Sequence[Path] = ()
    bank: Sequence[Path] = ()
    lang: str | None = None
    groups: Grouping = "part"


@dataclass(frozen=True)
class Exported:
    seed: str
    families: list[str]
    questions: int
    size: int
    notices: list[str]


def export(request: Request, progress: Progress | None = None) -> Exported:
    listings = chosen_families(
        open_bank(request.bank), request.topics, request.families, request.difficulty
    )
    _check(request, len(listings))
    output = Output(request.out, MOODLE_BANK if request.system == "moodle" else CANVAS_QUIZ)
    seed = secrets.token_hex(16) if request.seed is None else request.seed
    language = load_language(request.lang).code
    issued = issued_in(map(read_manifest, request.avoid))
    target, stream = _target(request, language), (seed, "export", request.name.strip())
    converted: dict[str, list[tuple[str, str]]] = {}
    samples, left_out = [], list[str]()
    for listing in progress(listings, "Exporting", len(listings)) if progress else listings:
        family, avoid = load_family(listing), issued[listing.id].givens
        variants = draw_variant_set(
            family, request.variants, *stream, avoid=avoid, language=language
        )
        items = [_export_item(each, language) for each in variants]
        try:
            converted[listing.id] = _add_what_fits(target, items, left_out)
            samples.append(items[0].exercise)
        except UnexportableError as reason:
            left_out.append(f"{listing.id} is left out, because {reason}.")
    if not converted:
        raise MlgenError(f"{' '.join(left_out)} Nothing was written. Choose other families.")
    content = target.content()
    output.write(content)
    notices = [*_conversion_notices(converted), *fallback_notices(samples, language), *left_out]
    return Exported(seed, list(converted), target.questions, len(content), notices)


def _export_item(drawn: DrawnVariant, language: str) -> ExportItem:
    exercise = compose(drawn.variant, drawn.story_names, language)
    english = None if exercise.language == ENGLISH else compose(drawn.variant, drawn.story_names)
    return ExportItem(exercise, drawn.path, english)


def _target(request: Request, language: str) -> MoodleBank | CanvasQuiz:
    name, with_formulas = request.name.strip(), request.formulas == "given"
    if request.system == "moodle":
        return MoodleBank(name, with_formulas)
    return CanvasQuiz(name, with_formulas, request.groups, language)


def _add_what_fits(
    target: MoodleBank | CanvasQuiz, items: list[ExportItem], left_out: list[str]
) -> list[tuple[str, str]]:
    """Leaves out, and notes, any single variant that the format cannot hold."""
    kept, notes = items, list[str]()
    while True:
        try:
            conversions = target.add(kept)
        except UnexportableVariantError as error:
            if not (kept := [each for each in kept if each is not error.item]):
                raise
            family = error.item.exercise.family
            notes = [f"{family} has {len(kept)} variants, because in the others {error}."]
        else:
            left_out += notes
            return conversions


def _check(request: Request, families: int) -> None:
    suffix = _SUFFIXES[request.system]
    if request.out.suffix.lower() != suffix:
        raise MlgenError(
            f"{request.system.title()} imports a {suffix} file. End --out in {suffix}."
        )
    if families * request.variants > MOST_VARIANTS:
        raise MlgenError(
            f"That is {families * request.variants:,} variants, and a file holds at most "
            f"{MOST_VARIANTS:,}. Lower --variants, or export fewer topics at a time."
        )
    if not 0 < len(request.name.strip()) <= LONGEST_NAME:
        raise MlgenError(f"Give a --name of 1 to {LONGEST_NAME} characters.")
    for option, text in (("--name", request.name), ("--seed", request.seed or "")):
        if any(unicodedata.category(letter) in ("Cc", "Cs", "Cn") for letter in text):
            raise MlgenError(f"{option} holds a character that is not text. Type it again.")


def _conversion_notices(converted: dict[str, list[tuple[str, str]]]) -> list[str]:
    """One for each kind of conversion, naming every family and part."""
    letters: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for family, conversions in converted.items():
        for reason, letter in conversions:
            letters[reason][family].add(letter)
    return [
        f"{reason}: {', '.join(f'{each} ({_listed(parts)})' for each, parts in found.items())}."
        for reason, found in letters.items()
    ]


def _listed(letters: set[str]) -> str:
    return ", ".join(sorted(letters))
