"""Showing a plan for sending, asking whether to go on, and saying how it went."""

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import click

from mlgen.api import sending
from mlgen.cli import options
from mlgen.cli.api_command import progress_bar
from mlgen.model.paper import Student

if TYPE_CHECKING:
    from mlgen.delivery.planning import SendPlan


def has_terminal() -> bool:
    return sys.stdin.isatty()


def review_and_send(plan: "SendPlan", yes: bool) -> None:
    from mlgen.delivery.sending import Stopped

    for line in _plan_lines(plan):
        click.echo(line)
    options.echo_notices(plan.notices)
    if plan.deliveries and not yes:
        if not has_terminal():
            raise click.ClickException("Nothing was sent. To send this, add --yes.")
        click.confirm("Send it?", abort=True)
    try:
        result = sending.send(plan, progress_bar)
    except Stopped as stop:
        click.echo(
            f"\nStopped. Sent: {len(stop.result.sent)} of {len(plan.deliveries)}. Run the same "
            "command again to send the rest. Nobody will get theirs twice.",
            err=True,
        )
        raise click.exceptions.Exit(1) from None
    done = "Written" if result.next_steps else "Sent"
    click.echo("\n".join([f"{done}: {len(result.sent)}.", *result.next_steps]))
    for why, students in result.failed.items():
        click.echo(_group("Failed", students, why), err=True)
    if result.failed:
        raise click.ClickException("Run the same command again to send what is left.")
    if plan.in_doubt:
        raise click.ClickException(
            "Ask those in doubt, or look at your sent mail. Then add --again ID to send it, or "
            "--arrived ID if they have it."
        )
    if not (plan.deliveries or plan.unchanged):
        raise click.ClickException("Nothing could go to anybody, for the reasons above.")


def _plan_lines(plan: "SendPlan") -> Iterator[str]:
    from mlgen.delivery.contents import NOUNS

    yield f"{' with '.join(plan.kinds).capitalize()} {plan.route.description}:"
    for each in plan.deliveries:
        things = [file.name for file in each.files]
        things += [f"version {each.version}"] * bool(each.version)
        if mark := each.mark:
            things.append(f"mark {mark.text}" + f" ({mark.remark})" * bool(mark.remark))
        to = plan.route.shown(each.destination)
        yield f"  {_names([each.student])} -> {to}: {', '.join(things)}"
    counts = {kind: sum(kind in each.contents for each in plan.deliveries) for kind in plan.kinds}
    total = len(plan.deliveries)
    split = ", ".join(f"{kind} to {count}" for kind, count in counts.items())
    split = f" ({split})" * (set(counts.values()) != {total})
    yield f"To go: {total}{split}. Sent before, and unchanged: {len(plan.unchanged)}."
    yield from (_group("Held", students, why) for why, students in plan.held.items())
    for (kind, why), students in plan.partly_held.items():
        yield _group(f"Only the {NOUNS[kind]} is held", students, why)
    yield from (_group("Unmatched", students, why) for why, students in plan.unmatched.items())
    if plan.in_doubt:
        yield _group("In doubt", plan.in_doubt, "a run stopped while the server was taking theirs")


def _group(lead: str, students: list[Student], why: str) -> str:
    return f"{lead} ({len(students)}), as {why.rstrip('.')}.\n  {_names(students)}"


def _names(students: Iterable[Student]) -> str:
    from mlgen.roster.ids import label

    return ", ".join(map(label, students))
