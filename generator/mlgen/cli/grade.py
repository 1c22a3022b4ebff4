"""The command that marks a class."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mlgen.cli import options

if TYPE_CHECKING:
    from mlgen.marking.marks import ClassMarks

_MOST_LISTED = 20


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--responses",
    type=options.EXISTING_FILE,
    required=True,
    help="The filled responses.csv, as CSV or xlsx, or a Forms export.",
)
@click.option(
    "--slip-credit",
    type=click.FloatRange(0, 1),
    default=0,
    metavar="SHARE",
    help="What a named slip earns, from 0 to 1. [default: 0]",
)
@click.option("--no-feedback", is_flag=True, help="Skip the students' feedback PDFs.")
@click.option("--no-report", is_flag=True, help="Skip the class report.")
@options.bank
@options.jobs
@options.as_json
def grade(
    folder: Path,
    responses: Path,
    slip_credit: float,
    no_feedback: bool,
    no_report: bool,
    bank: tuple[Path, ...],
    jobs: int | None,
    as_json: bool,
) -> None:
    """Mark the responses to the assignment in DIR. The results go to DIR/marks.

    To change a mark or void a part, add a row to DIR/overrides.csv and mark again.
    """
    from mlgen import marking

    marks = marking.grade(
        folder,
        responses,
        slip_credit=slip_credit,
        feedback=not no_feedback,
        report=not no_report,
        bank=bank,
        jobs=options.cores(jobs),
        progress=options.progress,
    )
    home = folder if folder.is_dir() else folder.parent
    if as_json:
        options.echo_json(marks.students)
    else:
        present = [each for each in marks.students if each.handed_in]
        mean = sum(each.points for each in present) / (sum(e.max_points for e in present) or 1)
        click.echo(f"Students marked: {len(present)}. Mean score: {mean:.0%}.")
        click.echo(f"The results are in {home / 'marks'}.")
    for line in _loose_ends(marks, home):
        click.echo(line, err=True)


def _loose_ends(marks: ClassMarks, home: Path) -> Iterator[str]:
    yield from marks.notices
    for stray in marks.unknown[:_MOST_LISTED]:
        yield f"Not marked: row {stray.row}, id {stray.id[:60]!r}: {stray.reason}."
    if len(marks.unknown) > _MOST_LISTED:
        yield f"{len(marks.unknown):,} rows in all are not marked; review.csv lists them."
    if marks.missing:
        yield f"Missing ({len(marks.missing)}): {_some(marks.missing)}."
    waiting = [
        f"{student.id} {blank.column}"
        for student in marks.students
        for part in student.parts
        for blank in part.to_review
    ]
    if waiting:
        yield (
            f"To review ({len(waiting)}), scoring 0 for now: {_some(waiting)}. See "
            f"{home / 'marks' / 'review.csv'}; correct the responses or add to "
            f"{home / 'overrides.csv'}, then mark again."
        )


def _some(items: Sequence[str]) -> str:
    return ", ".join(items[:_MOST_LISTED]) + (" and more" if len(items) > _MOST_LISTED else "")
