"""The `roster` command, and the options of every command that reads a roster."""

from pathlib import Path

import click
import msgspec

from mlgen.cli import options

id_column = click.option(
    "--id-column", metavar="COLUMN", help="The heading or number of the roster's id column."
)
name_column = click.option(
    "--name-column",
    metavar="COLUMN",
    help="The heading or number of the roster's name column; or two, as First,Last.",
)


@click.command()
@click.argument("file", type=options.EXISTING_FILE)
@options.as_json
@id_column
@name_column
def roster(file: Path, as_json: bool, id_column: str | None, name_column: str | None) -> None:
    """Show who is read from a roster FILE, and which rows are skipped."""
    from mlgen.roster import read_roster
    from mlgen.roster.accommodations import described

    found = read_roster(file, id_column, name_column)
    if as_json:
        fields = ("id", "name", "large_print", "extra_time")
        records = map(msgspec.to_builtins, found.students)  # which leaves out defaults
        options.echo_json([{key: each[key] for key in fields if key in each} for each in records])
    else:
        width = max(len(each.id) for each in found.students)
        for each in found.students:
            needs = f"  [{text}]" if (text := described(each)) else ""
            click.echo(f"{each.id:{width}}  {each.name or '(no name)'}{needs}")
        click.echo(f"\n{len(found.students):,} student{'' if len(found.students) == 1 else 's'}")
    for row, reason in found.skipped:
        click.echo(f"Skipped row {row}: {reason}", err=as_json)
    for note in found.notes:
        click.echo(note, err=as_json)
