"""Commands that set an assignment again: makeup and new-term."""

import click

from mlgen.api.terms import make_make_up
from mlgen.assignment.make_ups import MOST_SITTINGS
from mlgen.cli import assignments, options
from mlgen.cli.api_command import command_for
from mlgen.model.build_result import BuildResult
from mlgen.model.marks import some
from mlgen.planning.plan import MOST_SPARES, MOST_VERSIONS


@command_for(make_make_up)
@click.argument("folder", metavar="DIR", type=options.EXISTING_FOLDER)
@click.option("--students", multiple=True, metavar="ID,ID", help="[default: those who are missing]")
@click.option("--drop", multiple=True, metavar="ID,ID", help="Take these off the make-up.")
@click.option("--date", help="Printed as typed.")
@click.option("--due", help="The make-up's own due time.")
@options.number("--sitting", 1, MOST_SITTINGS, "2 for a second make-up, and so on.", default=1)
@options.number("--versions", 1, MOST_VERSIONS, "An exam's versions. [default: 1]")
@options.number("--spares", 0, MOST_SPARES, "Homework's extra, unnamed papers.")
@click.option("--update", is_flag=True, help="Take over changes to DIR, or change a date.")
@options.allow_repeats
@options.bank
@options.jobs
def makeup(result: BuildResult) -> None:
    """Set the exercises of DIR again with new numbers, for marks that count as its own.

    \b
    mlgen makeup output/midterm --date "21 March 2027"
    mlgen grade output/midterm/make-up --responses answers.csv
    """
    click.echo(f"A make-up for {some(result.students) or 'anyone'}.")
    assignments.report(result)
