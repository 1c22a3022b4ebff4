"""What a make-up's marking takes from its original's."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from mlgen.assignment.make_ups import make_ups_in, original_of, outdated_notices
from mlgen.assignment.recipes import recipe_of
from mlgen.marking.decisions import EVERYONE, PartDecision
from mlgen.marking.issued_papers import IssuedPapers
from mlgen.marking.record import read_record
from mlgen.marking.uploads.titles import column_title
from mlgen.model.manifest import Manifest, ManifestHeader
from mlgen.model.marks import FeedbackKind, some
from mlgen.model.outcome import Outcome
from mlgen.model.paper import Policy
from mlgen.roster.directory import Directory


class Inherited(msgspec.Struct, frozen=True):
    """An assignment that is no make-up has only its own policy."""

    policy: Policy
    column: str = ""
    # The original's decisions for everyone, tied to the make-up's questions.
    decisions: list[PartDecision] = []
    # Those of its students who have work in another sitting too.
    sat_twice: list[str] = []
    feedback_kind: FeedbackKind = "lost"

    @property
    def digest(self) -> str:
        return recipe_of(msgspec.json.encode(self)) if self.column else ""

    def voids(self, own: Sequence[PartDecision]) -> list[PartDecision]:
        """A row for everyone in the make-up's own overrides takes the place of the original's."""
        parts = {each.part for each in own if each.student == EVERYONE}
        return [x for x in self.decisions if x.action == "void" and x.part not in parts]

    def for_uploads(self, outcomes: Sequence[Outcome]) -> list[Outcome]:
        """A make-up shares its column, so it gives no zero or second mark to replace a mark."""

        def alone(each: Outcome) -> Outcome:
            if each.student.id in self.sat_twice and each.status == "marked":
                return replace(each, status="to review", points=None)
            return replace(each, points=None) if each.status == "missing" else each

        return [*map(alone, outcomes)] if self.column else list(outcomes)


def inherited_by(folder: Path, manifest: Manifest) -> Inherited:
    if not (found := original_of(folder, manifest.header)):
        return Inherited(manifest.header.marking)
    home, original = found
    header, record = original.header, read_record(home, original)
    decisions = [
        moved
        for each in record.overrides
        if each.student == EVERYONE and (moved := _moved(each, header, manifest))
    ]
    others = make_ups_in(home, header)
    del others[folder.resolve().name]
    results = [record.results, *(read_record(home / n, x).results for n, x in others.items())]
    roster = Directory(IssuedPapers(original).known)

    def current(typed: str) -> str:
        return student.id if (student := roster.find(typed)) else typed

    worked = {current(each.id) for sitting in results for each in sitting if not each.exception}
    ids = worked if not roster.students else {x.id for x in IssuedPapers(manifest).known}
    return Inherited(
        record.policy or header.marking,
        record.column or column_title(header.design.title, header.name, home.resolve().name),
        decisions,
        sorted(each for each in ids if current(each) in worked),
        record.feedback_kind,
    )


def inheritance_notices(
    folder: Path, manifest: Manifest, inherited: Inherited, own: Sequence[PartDecision]
) -> Iterator[str]:
    if not (found := original_of(folder, manifest.header)):
        if manifest.header.make_up_of:
            yield (
                f"{folder} is a make-up ('{manifest.header.name}') that was moved or renamed, so "
                "its marks count for no other assignment. Put it back in the original's folder."
            )
        return
    home, original = found
    yield from outdated_notices(home, original.header, {folder.resolve().name: manifest})
    on_a = "A:" * (manifest.is_shuffled or original.is_shuffled)
    if voided := [on_a + each.part for each in inherited.voids(own)]:
        yield f"Void in {home}, and so here too: {some(voided)}."
    answered = {each.part for each in own if each.student == EVERYONE}
    for each in inherited.decisions:
        if each.action != "void" and each.part not in answered:
            yield (
                f"In {home}, everyone got {each.wording} for {on_a}{each.part}. That does not "
                f"count here, unless you add the row to {folder / 'overrides.csv'}."
            )


def _moved(
    decision: PartDecision, original: ManifestHeader, make_up: Manifest
) -> PartDecision | None:
    """The same exercise may have been drawn again in one of the two."""
    own = {(slot.source, slot.occurrence): slot for slot in make_up.header.slots}
    questions = dict(decision.questions)
    for slot in original.slots:
        start, like = slot.question_id(""), own.get((slot.source, slot.occurrence), slot)
        for question, then in decision.questions.items():
            if question.startswith(start):
                questions[like.question_id(question.removeprefix(start))] = then
    asked = IssuedPapers(make_up).layout(next(make_up.current())).questions
    labels = [label for label, question in asked.items() if question in questions]
    if not labels:
        return None
    part = labels[0][:-1] if decision.part.isdecimal() else labels[0]
    kept = {asked[label]: questions[asked[label]] for label in labels}
    return replace(decision, part=part, paper="", questions=kept)
