"""Applying today's solvers to issued papers. The questions stay as the students saw them."""

from dataclasses import dataclass

from msgspec.structs import replace

from mlgen.families.bank import Bank
from mlgen.families.family import load_family
from mlgen.generation.family_jobs import solved_again
from mlgen.model.acceptance import shape_of
from mlgen.model.exercise import Exercise, Json
from mlgen.model.manifest import Manifest, StoredPaper
from mlgen.model.paper import Fingerprint, Slot
from mlgen.questions.apply_slot import apply_slot, asked_answers
from mlgen.support.errors import GivenError, MlgenError


@dataclass(frozen=True)
class ChangedAnswer:
    student: str
    part: str
    before: Json
    after: Json


def recomputed(manifest: Manifest, bank: Bank) -> tuple[Manifest, list[ChangedAnswer]]:
    """Papers whose answers change leave their earlier state among the superseded."""
    papers, superseded, changed = [], list(manifest.superseded), []
    for stored in manifest.papers:
        paper = stored.read()
        issued = zip(paper.exercises, paper.slots, paper.fingerprints, strict=True)
        results = [
            (exercise, fingerprint) if slot.concept else _corrected(exercise, slot, bank)
            for exercise, slot, fingerprint in issued
        ]
        exercises, fingerprints = map(list, zip(*results, strict=True))
        own = [
            ChangedAnswer(paper.student.id, f"{number}{old.label}", old.answer, new.answer)
            for number, pair in enumerate(zip(paper.exercises, exercises, strict=True), 1)
            for old, new in zip(pair[0].parts, pair[1].parts, strict=True)
            if old.answer != new.answer
        ]
        changed += own
        superseded += [stored] if own else []
        is_same = exercises == paper.exercises
        papers.append(
            stored
            if is_same
            else StoredPaper.of(replace(paper, exercises=exercises, fingerprints=fingerprints))
        )
    return Manifest(manifest.header, papers, superseded), changed


def _corrected(issued: Exercise, slot: Slot, bank: Bank) -> tuple[Exercise, Fingerprint]:
    unlike = MlgenError(
        f"The family {slot.family} no longer asks what these papers asked, so it cannot be "
        "recomputed. Leave out --recompute to print the stored keys."
    )
    try:
        variant, story_names = solved_again(load_family(bank.find(slot.family)), issued)
    except GivenError:
        raise unlike from None
    fresh = apply_slot(variant, story_names, slot, issued.language)
    if [part.name for part in fresh.parts] != [part.name for part in issued.parts]:
        raise unlike
    if slot.format == "choice":
        from mlgen.questions.choice import rekeyed

        fresh = rekeyed(issued, fresh)
    pairs = list(zip(issued.parts, fresh.parts, strict=True))
    if any(shape_of(old.answer) != shape_of(new.answer) for old, new in pairs):
        raise unlike
    parts = [replace(new, prompt=old.prompt, points=old.points) for old, new in pairs]
    exercise = replace(
        issued, steps=fresh.steps, parts=parts, closing=fresh.closing, lesson=fresh.lesson
    )
    return exercise, (variant.given_key, asked_answers(variant, slot))
