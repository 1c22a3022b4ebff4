"""Commands about the families themselves: list, show, solve and check."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from mlgen.cli import options

if TYPE_CHECKING:
    from mlgen.checks.suite import Report
    from mlgen.records import Exercise

_pdf = click.option("--pdf", type=options.NEW_FILE, help="Also write the paper and key as one PDF.")


@click.command("list")
@options.topics
@options.families
@options.difficulty
@options.as_json
def list_(
    topics: tuple[str, ...], families: tuple[str, ...], difficulty: tuple[str, ...], as_json: bool
) -> None:
    """List the exercise families."""
    from mlgen.api import list_families

    found = list_families(topics, families, difficulty)
    if as_json:
        options.echo_json(found)
        return
    rows = [("Family", "Topics", "Difficulty", "Minutes", "Points", "Title")] + [
        (
            each.id,
            ",".join(each.topics),
            each.difficulty,
            str(each.minutes),
            f"{each.points:g}",
            each.title,
        )
        for each in found
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


@click.command()
@click.argument("family")
@click.option("--seed", help="Any text; the same seed gives the same exercise. [default: random]")
@options.as_json
@_pdf
def show(family: str, seed: str | None, as_json: bool, pdf: Path | None) -> None:
    """Print one exercise of FAMILY, worked."""
    import secrets

    from mlgen.api import draw_exercise

    chosen = secrets.token_hex(3) if seed is None else seed
    _present(draw_exercise(family, chosen), as_json, pdf)
    if seed is None:
        click.echo(f"\nTo see this variant again, add --seed {chosen}", err=True)


@click.command()
@click.argument("family")
@click.option(
    "--given",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    required=True,
    help="A JSON object of your own numbers; - for standard input.",
)
@options.as_json
@_pdf
def solve(family: str, given: str, as_json: bool, pdf: Path | None) -> None:
    """Work FAMILY with your own numbers.

    To see a family's fields, look at "given" in `mlgen show FAMILY --json`.
    """
    from mlgen.api import solve_exercise
    from mlgen.given_file import read_given_file

    with click.open_file(given, "rb") as file:
        data = read_given_file(file, given)
    _present(solve_exercise(family, data), as_json, pdf)


@click.command()
@options.topics
@options.families
@click.option("--seed", default="catalogue", help="Another seed shows other variants.")
@click.option("--out", type=options.NEW_FILE, default="output/catalogue.pdf", show_default=True)
def catalogue(topics: tuple[str, ...], families: tuple[str, ...], seed: str, out: Path) -> None:
    """Make a PDF with one worked variant of each family."""
    from mlgen.api import draw_exercise, list_families
    from mlgen.files import write_atomically
    from mlgen.papers import Design
    from mlgen.render.documents import document_pdf

    entries = [(each, draw_exercise(each.id, seed)) for each in list_families(topics, families)]
    design = Design(course="mlgen", title="Catalogue of exercise families")
    write_atomically(out, document_pdf("catalogue.html", design, entries=entries))
    click.echo(f"Wrote {out}. Families: {len(entries)}.")


@click.command()
@click.argument("names", nargs=-1, metavar="[FAMILY]...", callback=options.split_names)
@options.topics
@options.families
@click.option(
    "--variants",
    type=click.IntRange(1, 1_000_000),
    default=200,
    show_default=True,
    metavar="N",
    help="Variants of each family to check in full.",
)
@options.jobs
def check(
    names: tuple[str, ...],
    topics: tuple[str, ...],
    families: tuple[str, ...],
    variants: int,
    jobs: int | None,
) -> None:
    """Check answers, working, tolerances and variety. Needs the `oracles` extra."""
    from mlgen.bank.index import built_in_bank
    from mlgen.checks.runner import check_families

    listings = built_in_bank().select(topics, names + families)
    failed = 0
    for report in check_families(listings, variants, options.cores(jobs)):
        _echo_report(report)
        failed += bool(report.faults)
    click.echo(f"{len(listings) - failed} passed, {failed} failed")
    if failed:
        raise SystemExit(1)


def _echo_report(report: Report) -> None:
    summary = f"{report.variants} variants, {report.acceptance_rate:.0%} of draws kept"
    if report.distinct_givens:
        summary += (
            f"; a class of {report.distinct_givens} has {report.answer_lists} lists of answers"
        )
    click.echo(f"{'FAIL' if report.faults else 'ok  '} {report.family}: {summary}")
    if report.redraws and report.acceptance_rate < 0.5:
        click.echo(f"     most redraws: {report.redraws.most_common(1)[0][0]}")
    for fault in report.faults:
        click.echo(f"     {fault.check}: {fault.message}")
        if fault.seed is not None:
            click.echo(f"       see: mlgen show {report.family} --seed {fault.seed}")


def _present(exercise: Exercise, as_json: bool, pdf: Path | None) -> None:
    if pdf:
        from mlgen.files import write_atomically
        from mlgen.render.documents import preview_pdf

        write_atomically(pdf, preview_pdf(exercise))
    if as_json:
        options.echo_json(exercise)
    else:
        from mlgen.render.terminal import exercise_text

        click.echo(exercise_text(exercise))
