"""The command import."""

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mlgen.api.importing import import_questions
from mlgen.cli import options
from mlgen.cli.api_command import command_for
from mlgen.support.errors import MlgenError

if TYPE_CHECKING:
    from mlgen.importing.importer import ImportedQuestion


@command_for(import_questions)
@click.argument("files", nargs=-1, required=True, type=options.EXISTING_FILE, metavar="FILE...")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="questions",
    show_default=True,
    help="The folder to add them to. Nothing in it is overwritten.",
)
def import_(questions: "list[ImportedQuestion]") -> None:
    """Turn Moodle XML, GIFT or a Canvas QTI zip into question files.

    It names each question that it cannot carry over, and all that is lost from the others.
    """
    _echo_list("Not carried over", [f"{x.source}: {x.reason}." for x in questions if not x.path])
    carried = {each.path: each for each in questions if each.path}
    lost = [f"{path}: {what}." for path, each in carried.items() for what in each.lost]
    _echo_list("Lost from those that were carried over", lost)
    _echo_list(
        "Set aside until you add what is missing, and take the _ off the name",
        [str(path) for path, each in carried.items() if each.is_set_aside],
    )
    _echo_list(
        "Written beside an earlier file of the same name. If they are one question, delete one",
        [
            f"{path}, beside {x.beside.name}"
            for path, x in carried.items()
            if x.beside and not x.is_old
        ],
    )
    if not carried:
        raise MlgenError("No question could be carried over, so nothing was written.")
    old = sum(each.is_old for each in carried.values())
    already = f" ({old} there already)" if old else ""
    click.echo(f"Carried over {len(carried)} of {len(questions)} questions{already}:")
    for folder, number in Counter(path.parent for path in carried).items():
        click.echo(f"{number:6}  {folder}")
    if usable := [path for path, each in carried.items() if not each.is_set_aside]:
        file, pool = (
            json.dumps(each.as_posix(), ensure_ascii=False)
            for each in (usable[0], usable[0].parent)
        )
        click.echo(
            "\nIn an exam file in this folder, set one question, or pick from a folder:\n\n"
            f"[[exercise]]\nfile = {file}\n\n[[exercise]]\nfolder = {pool}\npick = 1"
        )


import_.name = "import"


def _echo_list(heading: str, lines: list[str]) -> None:
    if lines:
        click.echo("\n  ".join([f"{heading}:", *lines]) + "\n")
