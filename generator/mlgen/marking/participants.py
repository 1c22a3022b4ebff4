"""Moodle's participants, whose numbers are in its zip and in its grading worksheet."""

from pathlib import Path

from mlgen.marking.record import read_record
from mlgen.model.manifest import Manifest


def known_participants(folder: Path, manifest: Manifest) -> dict[str, str]:
    """The numbers that marking has read, each with its email if a worksheet gave one.

    Moodle numbers the participants of each assignment anew.
    """
    record = read_record(folder, manifest)
    numbers = (row.submission.sender.participant for batch in record.batches for row in batch.rows)
    return dict.fromkeys(filter(None, numbers), "") | record.participants
