"""mlgen export: question banks for Moodle and Canvas."""

import shlex
from collections.abc import Callable
from typing import Any, TypeVar

import click

from mlgen.cli import options

Command = TypeVar("Command", bound=Callable[..., Any])
_MOST_FAMILIES_SHOWN = 12

_SHARED = (
    options.topics,
    options.families,
    options.difficulty,
    click.option(
        "--variants",
        type=click.IntRange(1, 500),
        default=20,
        show_default=True,
        metavar="N",
        help="Variants of each family.",
    ),
    click.option("--out", type=options.NEW_FILE, required=True, help="The file to write."),
    click.option("--seed", help="Whoever guesses it can print the key. [default: long and random]"),
    click.option(
        "--name", default="Exercises", show_default=True, help="Of the category, or of the quiz."
    ),
    click.option(
        "--formulas",
        type=click.Choice(("given", "none"), case_sensitive=False),
        default="given",
        help="In each question (the default), or withheld.",
    ),
    click.option(
        "--avoid",
        multiple=True,
        type=options.EXISTING_FOLDER,
        help="Keep out the numbers of this exam or homework.",
    ),
    options.bank,
    options.lang,
)


def _shared(command: Command) -> Command:
    for decorator in reversed(_SHARED):
        command = decorator(command)
    return command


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
    type=click.Choice(("part", "answer", "exercise"), case_sensitive=False),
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
