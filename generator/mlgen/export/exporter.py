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
from mlgen.generation.source_choice import chosen_sources, shortfall
from mlgen.generation.variant_sets import Wanted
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
    chosen = chosen_sources(options, map(read_manifest, options.avoid), for_practice=False)
    seed = secrets.token_hex(16) if options.seed is None else options.seed
    name, with_formulas = options.name.strip(), options.formulas == "given"
    _check_options(options)
    language = load_language(options.lang).code
    wanted = Wanted(options.variants, (seed, "export", name), language, for_practice=False)
    sources = [each for source in chosen.sources for each in source.in_one_form(*wanted.stream)]
    _check_size(sum(source.most(options.variants) for source in sources))
    output = Output(options.out, MOODLE_BANK if options.system == "moodle" else CANVAS_QUIZ)
    target: MoodleBank | CanvasQuiz = MoodleBank(name, with_formulas)
    if options.system == "canvas":
        target = CanvasQuiz(name, with_formulas, options.groups, language)
    # For each reason to convert, the letters of each family's parts that it touches.
    converted: defaultdict[str, dict[str, set[str]]] = defaultdict(dict)
    samples, left_out = [], list[str]()
    progress = options.progress
    for source in progress(sources, "Exporting", len(sources)) if progress else sources:
        drawn = source.samples(wanted)
        items = [ExportItem(x.exercise, x.path, x.english, source.images) for x in drawn]
        left_out += shortfall(source, len(items), options.variants)
        if not items:
            continue
        try:
            for conversion, letter in _add_what_fits(target, items, left_out):
                converted[conversion].setdefault(source.name, set()).add(letter)
            samples.append(items[0].exercise)
        except UnexportableError as reason:
            left_out.append(f"{source.name} is left out, because {reason}.")
    if not samples:
        raise MlgenError(f"{' '.join(left_out)} Nothing was written. Choose other families.")
    content = target.content()
    output.write(content)
    notices = [*chosen.notices, *starmap(_conversion_notice, converted.items())]
    notices += fallback_notices((x for x in samples if x.language == ENGLISH), language) + left_out
    families = [each.family for each in samples]
    return Exported(seed, families, target.questions, len(content), notices)


def _add_what_fits(
    target: MoodleBank | CanvasQuiz, items: list[ExportItem], left_out: list[str]
) -> list[tuple[str, str]]:
    """Leaves out, and notes, any single variant that the format cannot hold."""
    kept, notes = items, list[str]()
    if any(blank.expression for part in items[0].exercise.parts for blank in part.blanks):
        raise UnexportableError("the site's own kinds of question cannot mark a formula")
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


def _check_size(variants: int) -> None:
    if variants > MOST_VARIANTS:
        raise MlgenError(
            f"That is {variants:,} variants, and a file holds at most {MOST_VARIANTS:,}. "
            "Lower --variants, or export fewer topics at a time."
        )


def _check_options(options: ExportOptions) -> None:
    suffix = _SUFFIXES[options.system]
    if options.out.suffix.lower() != suffix:
        raise MlgenError(
            f"{options.system.title()} imports a {suffix} file. End --out in {suffix}."
        )
    if not 0 < len(options.name.strip()) <= LONGEST_NAME:
        raise MlgenError(f"Give a --name of 1 to {LONGEST_NAME} characters.")
    for option, text in (("--name", options.name), ("--seed", options.seed or "")):
        if any(unicodedata.category(letter) in ("Cc", "Cs", "Cn") for letter in text):
            raise MlgenError(f"{option} holds a character that is not text. Type it again.")


def _conversion_notice(reason: str, letters: dict[str, set[str]]) -> str:
    listed = (f"{family} ({', '.join(sorted(parts))})" for family, parts in letters.items())
    return f"{reason}: {', '.join(listed)}."
