"""Applying today's solvers to issued papers. The questions stay as the students saw them."""

from msgspec.structs import replace

from mlgen.families.bank import Bank
from mlgen.model.build_result import ChangedAnswer
from mlgen.model.manifest import Manifest, StoredPaper
from mlgen.questions.kind import Drawn
from mlgen.questions.registry import kind_of


def recomputed(manifest: Manifest, bank: Bank) -> tuple[Manifest, list[ChangedAnswer]]:
    """Papers whose answers change leave their earlier state among the superseded."""
    papers, superseded, changed = [], list(manifest.superseded), []
    for stored in manifest.papers:
        paper = stored.read()
        results = [
            kind_of(slot).recompute(Drawn(exercise, fingerprint), slot, bank)
            for exercise, (slot, fingerprint) in zip(paper.exercises, paper.contents(), strict=True)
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
        corrected = replace(paper, exercises=exercises, fingerprints=fingerprints)
        papers.append(stored if exercises == paper.exercises else StoredPaper.of(corrected))
    return Manifest(manifest.header, papers, superseded), changed
