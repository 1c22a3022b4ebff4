"""Applying today's solvers to issued papers. The questions stay as the students saw them."""

from dataclasses import dataclass

from msgspec.structs import replace

from mlgen.families.bank import Bank
from mlgen.model.exercise import Json
from mlgen.model.manifest import Manifest, StoredPaper
from mlgen.questions.kind import Drawn
from mlgen.questions.registry import kind_of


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
            kind_of(slot).recompute(Drawn(exercise, fingerprint), slot, bank)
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
