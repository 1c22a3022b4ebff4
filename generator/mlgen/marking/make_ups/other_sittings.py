"""What one folder's marking needs from its make-ups, or from its original."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from mlgen.assignment.make_ups import outdated_notices
from mlgen.marking.class_marks import MarkedClass
from mlgen.marking.deadlines import read_deadlines
from mlgen.marking.decisions import with_standard_part
from mlgen.marking.issued_papers import IssuedPapers
from mlgen.marking.late.exceptions import read_exceptions
from mlgen.marking.late.schedule import Deadlines
from mlgen.marking.make_ups import counting
from mlgen.marking.make_ups.inheriting import inheritance_notices, inherited_by
from mlgen.marking.options import GradeOptions
from mlgen.marking.record import MarkingRecord
from mlgen.model.late_policy import DeadlineRules
from mlgen.model.manifest import Manifest
from mlgen.model.marks import ClassMarks, some
from mlgen.model.outcome import Outcome
from mlgen.support.errors import MlgenError


class OtherSittings:
    """It notes in the record what it has used, so that a later change is seen."""

    def __init__(self, manifest: Manifest, record: MarkingRecord, options: GradeOptions) -> None:
        self._folder, self._manifest, self._record = options.folder, manifest, record
        folder, header = options.folder, manifest.header
        self._make_ups = counting.read_make_ups(folder, manifest)
        if not options.trust:
            counting.refuse_lost_make_ups(folder, record, self._make_ups)
        if options.sat_twice and header.make_up_of:
            raise MlgenError("--sat-twice goes with the original's folder, which has the totals.")
        issued = IssuedPapers(manifest)
        own = [with_standard_part(each, issued) for each in record.overrides]
        record.sitting_rules |= counting.sitting_rules(options.sat_twice, issued.known)
        self.inherited = inherited_by(folder, manifest)
        self.voids = self.inherited.voids(own)
        if self.inherited.column and not record.is_marked:
            record.feedback_kind = self.inherited.feedback_kind
        self.unclaimed = sum(each.record.unclaimed for each in self._make_ups.values())
        record.make_ups = {name: each.digest for name, each in self._make_ups.items()}
        record.inherited = self.inherited.digest
        self._notices = [
            *outdated_notices(folder, header, {k: x.manifest for k, x in self._make_ups.items()}),
            *inheritance_notices(folder, manifest, self.inherited, own),
        ]

    def counted(
        self, marking: MarkedClass, outcomes: Sequence[Outcome]
    ) -> tuple[ClassMarks, list[Outcome]]:
        """The marks and outcomes that go into this folder's gradebook and uploads."""
        marks, record = marking.marks, self._record
        marks.notices += self._notices
        if not self._manifest.header.make_up_of:
            known = marking.issued.known
            marks, counted = counting.with_make_ups(
                marks, outcomes, self._make_ups, record.sitting_rules, known
            )
            marks.notices += self._bonus_notices(counted)
            return marks, counted
        deadlines, now = read_deadlines(self._folder, self._manifest), datetime.now(UTC)
        record.marks, record.own_outcomes = marks.students, list(outcomes)
        # Nobody has missed it before their due time.
        record.absent = [
            each.id
            for each in marking.issued.enrolled
            if each.id in marks.missing and (deadlines.release_time(each) or now) <= now
        ]
        return marks, self.inherited.for_uploads(outcomes)

    def _bonus_notices(self, outcomes: Sequence[Outcome]) -> Iterator[str]:
        if without := [each.student for each in outcomes if each.sitting and not each.bonus]:
            rows, kind = read_exceptions(self._folder), self._manifest.header.design.kind
            terms = Deadlines(DeadlineRules(), kind, rows, without).terms
            if lost := [each.id for each in without if terms(each).bonus]:
                yield (
                    f"A bonus here is not added to the make-up marks of {some(lost)}. To give it, "
                    "add it to the make-up's exceptions.csv."
                )
