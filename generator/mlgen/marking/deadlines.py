"""An assignment's deadlines, as its papers, its marking and its exceptions have them now."""

from pathlib import Path

from mlgen.marking.issued_papers import IssuedPapers
from mlgen.marking.late.exceptions import read_exceptions
from mlgen.marking.late.schedule import Deadlines
from mlgen.marking.record import read_record
from mlgen.model.manifest import Manifest


def read_deadlines(folder: Path, manifest: Manifest) -> Deadlines:
    """An exception for nobody is refused, since the student it was meant for would lack it."""
    record, design = read_record(folder, manifest), manifest.header.design
    students = [*(each.student for each in record.outcomes), *IssuedPapers(manifest).known]
    rules = record.rules_with({}, design.deadline_rules)
    deadlines = Deadlines(rules, design.kind, read_exceptions(folder), students)
    if students:
        deadlines.refuse_unplaced()
    return deadlines
