"""Draws the variants, hands them to a format, and reports what the format had to change."""

import secrets
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from itertools import starmap

from mlgen.assignment.manifest_file import read_manifest
from mlgen.export.items import ExportItem, UnexportableError, UnexportableVariantError
from mlgen.export.moodle import MoodleBank
from mlgen.export.qti import CanvasQuiz
from mlgen.families.bank import open_bank
from mlgen.families.exercise_builder import compose
from mlgen.families.family import load_family
from mlgen.families.single_exercise import story_names_for
from mlgen.generation.variant_sets import DrawnVariant, chosen_families, draw_variant_set, issued_in
from mlgen.languages import ENGLISH, fallback_notices, load_language
from mlgen.planning.variant_options import ExportOptions
from mlgen.support.errors import MlgenError
from mlgen.support.outputs import CANVAS_QUIZ, MOODLE_BANK, Output

MOST_VARIANTS = 5000
LONGEST_NAME = 100
_SUFFIXES = {"moodle": ".xml", "canvas": ".zip"}


@dataclass(frozen=True)
class Exported:
    seed: str
    families: list[str]
    questions: int
    size: int
    notices: list[str]


def export(options: ExportOptions) -> Exported:
    bank = open_bank(options.bank)
    listings = chosen_families(bank, options.topics, options.families, options.difficulty)
    _check(options, len(listings))
    output = Output(options.out, MOODLE_BANK if options.system == "moodle" else CANVAS_QUIZ)
    seed = secrets.token_hex(16) if options.seed is None else options.seed
    language = load_language(options.lang).code
    issued = issued_in(map(read_manifest, options.avoid))
    name, with_formulas = options.name.strip(), options.formulas == "given"
    target: MoodleBank | CanvasQuiz = MoodleBank(name, with_formulas)
    if options.system == "canvas":
        target = CanvasQuiz(name, with_formulas, options.groups, language)
    # For each reason to convert, the letters of each family's parts that it touches.
    converted: defaultdict[str, dict[str, set[str]]] = defaultdict(dict)
    samples, left_out = [], list[str]()
    progress = options.progress
    for listing in progress(listings, "Exporting", len(listings)) if progress else listings:
        family, avoid = load_family(listing), issued[listing.id].givens
        variants = draw_variant_set(family, options.variants, seed, "export", name, avoid=avoid)
        items = [_export_item(each, language) for each in variants]
        try:
            for conversion, letter in _add_what_fits(target, items, left_out):
                converted[conversion].setdefault(listing.id, set()).add(letter)
            samples.append(items[0].exercise)
        except UnexportableError as reason:
            left_out.append(f"{listing.id} is left out, because {reason}.")
    if not samples:
        raise MlgenError(f"{' '.join(left_out)} Nothing was written. Choose other families.")
    content = target.content()
    output.write(content)
    notices = [*bank.notices, *starmap(_conversion_notice, converted.items())]
    notices += fallback_notices(samples, language) + left_out
    families = [each.family for each in samples]
    return Exported(seed, families, target.questions, len(content), notices)


def _export_item(drawn: DrawnVariant, language: str) -> ExportItem:
    names = story_names_for(drawn.variant.family, drawn.path, language)
    exercise = compose(drawn.variant, names, language)
    english = None if exercise.language == ENGLISH else compose(drawn.variant, names)
    return ExportItem(exercise, drawn.path, english)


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


def _check(options: ExportOptions, families: int) -> None:
    suffix = _SUFFIXES[options.system]
    if options.out.suffix.lower() != suffix:
        raise MlgenError(
            f"{options.system.title()} imports a {suffix} file. End --out in {suffix}."
        )
    if families * options.variants > MOST_VARIANTS:
        raise MlgenError(
            f"That is {families * options.variants:,} variants, and a file holds at most "
            f"{MOST_VARIANTS:,}. Lower --variants, or export fewer topics at a time."
        )
    if not 0 < len(options.name.strip()) <= LONGEST_NAME:
        raise MlgenError(f"Give a --name of 1 to {LONGEST_NAME} characters.")
    for option, text in (("--name", options.name), ("--seed", options.seed or "")):
        if any(unicodedata.category(letter) in ("Cc", "Cs", "Cn") for letter in text):
            raise MlgenError(f"{option} holds a character that is not text. Type it again.")


def _conversion_notice(reason: str, letters: dict[str, set[str]]) -> str:
    listed = (f"{family} ({', '.join(sorted(parts))})" for family, parts in letters.items())
    return f"{reason}: {', '.join(listed)}."
