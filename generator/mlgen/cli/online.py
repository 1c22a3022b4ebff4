"""Commands that make files for use online: practice and export."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mlgen.api.online import export_questions, make_practice_page
from mlgen.cli import copies, options
from mlgen.cli.api_command import command_for
from mlgen.support.errors import shell_word

if TYPE_CHECKING:
    from mlgen.export.exporter import Exported
    from mlgen.practice.page import WrittenPage

_MOST_FAMILIES_SHOWN = 12

_source_flags = options.together(
    options.topics,
    options.families,
    options.difficulty,
    click.option(
        "--questions",
        multiple=True,
        type=click.Path(exists=True, path_type=Path),
        help="A question file of your own, or a folder of them. Repeat it for more.",
    ),
    click.option("--concepts", is_flag=True, help="Add the concept questions of the topics."),
    click.option(
        "--pools", multiple=True, metavar="A,B", help="Pools of concept questions, by id."
    ),
    options.variant_count,
    options.format_or_mixed,
    options.conclude,
)
_export_flags = options.together(
    _source_flags,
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


@command_for(make_practice_page)
@_source_flags
@click.option("--seed", help="Any text; the same seed gives the same page. [default: random]")
@options.avoid
@click.option("--title", help="The page's heading. [default: Practice]")
@click.option("--out", type=options.NEW_FILE, default="output/practice.html", show_default=True)
@options.bank
@options.lang
@options.jobs
def practice(page: "WrittenPage", out: Path, seed: str | None) -> None:
    """Make one web page on which students check answers and step through solutions.

    It works offline and on a phone. It holds every answer, so it is for practice, not for marks.
    """
    options.echo_notices(page.notices)
    size = f"{page.size / 1e6:.1f} MB"
    counts = f"Exercises: {page.families}. Variants in all: {page.variants}."
    click.echo(f"Wrote {out} ({size}). {counts}")
    if seed is None:
        click.echo(
            f"To make the same page again, and keep students' progress, add --seed {page.seed}"
        )


@command_for(partial(export_questions, system="moodle"))
@_export_flags
def moodle(result: "Exported", out: Path) -> None:
    """Moodle XML: a category of variants for each exercise.

    \b
    mlgen export moodle --topics boosting --name "Week 5" --out week-5.xml
    """
    _report_export(result, out)


@command_for(partial(export_questions, system="canvas"))
@_export_flags
@click.option(
    "--groups",
    type=options.choice("part", "answer", "exercise"),
    default="part",
    help="Make a pick-one group of each part (the default), each answer or each exercise.",
)
def canvas(result: "Exported", out: Path) -> None:
    """A QTI 1.2 zip: a quiz that draws one variant from each group.

    \b
    mlgen export canvas --topics boosting --name "Week 5" --out week-5.zip
    """
    _report_export(result, out)


export = click.Group(
    "export",
    [moodle, canvas, copies.word, copies.latex],
    help="Write a bank for Moodle or Canvas, or copies for Word or LaTeX.",
)


def _report_export(result: "Exported", out: Path) -> None:
    is_few = len(result.families) <= _MOST_FAMILIES_SHOWN
    click.echo(f"Exercises: {', '.join(result.families) if is_few else len(result.families)}")
    click.echo(f"Questions: {result.questions}. In {out} ({result.size / 1e6:.2f} MB).")
    click.echo(f"Seed: {shell_word(result.seed)} (not in the file; keep it to export these again)")
    options.echo_notices(result.notices)
