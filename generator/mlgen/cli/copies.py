"""Commands that write editable copies: export word and export latex."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mlgen.api.copies import export_copies
from mlgen.cli import options
from mlgen.cli.api_command import command_for
from mlgen.support.errors import shell_word

if TYPE_CHECKING:
    from mlgen.export.copies.exporting import WrittenCopies

_flags = options.together(
    click.argument("folder", metavar="DIR", type=click.Path(exists=True, path_type=Path)),
    click.option(
        "--out",
        metavar="FOLDER",
        type=click.Path(file_okay=False, path_type=Path),
        required=True,
        help="The folder to write. No edited file in it is replaced.",
    ),
    click.option("--student", metavar="ID", help="One only: an id, a version or a paper code."),
    options.jobs,
)


@command_for(partial(export_copies, "word"))
@_flags
@click.option(
    "--reference",
    metavar="FILE.docx",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A Word document whose styles, margins, header and footer the copies take.",
)
def word(result: "WrittenCopies", out: Path) -> None:
    """The papers and keys of DIR as Word documents.

    \b
    mlgen export word output/midterm --out midterm-word
    """
    _report(result, out)


@command_for(partial(export_copies, "latex"))
@_flags
def latex(result: "WrittenCopies", out: Path) -> None:
    """The papers and keys of DIR in LaTeX's exam class.

    \b
    mlgen export latex output/midterm --out midterm-latex
    """
    _report(result, out)
    first = result.papers[0]
    click.echo(f"To compile one, run twice in {first.parent}: xelatex {shell_word(first.name)}")


def _report(result: "WrittenCopies", out: Path) -> None:
    options.echo_notices(result.notices)
    click.echo(f"Papers: {len(result.papers)}. Keys: {len(result.keys)}. In {out}.")
    click.echo(
        "Edits there do not change the marking, which follows the papers as mlgen made them."
    )
