"""mlgen export: question banks for Moodle and Canvas."""

import shlex
from typing import Any

import click

from mlgen.cli import options

_MOST_FAMILIES_SHOWN = 12

_shared = options.together(
    options.topics,
    options.families,
    options.difficulty,
    options.variant_count,
    click.option("--out", type=options.NEW_FILE, required=True, help="The file to write."),
    options.secret_seed,
    click.option(
        "--name", default="Exercises", show_default=True, help="Of the category, or of the quiz."
    ),
    click.option(
        "--formulas",
        type=options.choice("given", "none"),
        default="given",
        help="In each question (the default), or withheld.",
    ),
    options.avoid,
    options.bank,
    options.lang,
)


@click.group()
def export() -> None:
    """Write a question bank for Moodle or Canvas."""


@export.command()
@_shared
def moodle(**flags: Any) -> None:
    """Moodle XML: a category of cloze questions for each family.

    \b
    mlgen export moodle --topics boosting --name "Week 5" --out week-5.xml
    """
    _export(system="moodle", **flags)


@export.command()
@_shared
@click.option(
    "--groups",
    type=options.choice("part", "answer", "exercise"),
    default="part",
    help="Make a pick-one group of each part (the default), each answer or each exercise.",
)
def canvas(**flags: Any) -> None:
    """A QTI 1.2 zip: a quiz that draws one variant from each group.

    \b
    mlgen export canvas --topics boosting --name "Week 5" --out week-5.zip
    """
    _export(system="canvas", **flags)


def _export(**flags: Any) -> None:
    from mlgen.export import exporter

    request = exporter.Request(**flags)
    result = exporter.export(request, options.progress)
    is_few = len(result.families) <= _MOST_FAMILIES_SHOWN
    click.echo(f"Exercises: {', '.join(result.families) if is_few else len(result.families)}")
    click.echo(f"Questions: {result.questions}. In {request.out} ({result.size / 1e6:.2f} MB).")
    click.echo(f"Seed: {shlex.quote(result.seed)} (not in the file; keep it to export these again)")
    options.echo_notices(result.notices)
