"""A command whose flags are the keywords of an API function, and whose body reports the result."""

import sys
from collections.abc import Callable, Iterable, Iterator
from inspect import signature
from typing import TypeVar

import click

from mlgen.cli.options import with_bare_conclude_filled

Item = TypeVar("Item")


class ApiCommand(click.Command):
    function: Callable[..., object]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        has_flag = any(each.name == "conclude" for each in self.params)
        return super().parse_args(ctx, with_bare_conclude_filled(args) if has_flag else args)

    def invoke(self, ctx: click.Context) -> None:
        assert self.callback is not None
        taken = signature(self.function).parameters
        named = signature(self.callback).parameters
        keywords = {k: v for k, v in ctx.params.items() if k in taken}
        for_report = {k: v for k, v in ctx.params.items() if k in named or k not in taken}
        if "progress" in taken:
            keywords["progress"] = progress_bar
        self.callback(self.function(**keywords), **for_report)


def command_for(function: Callable[..., object]) -> Callable[[Callable[..., None]], ApiCommand]:
    """The decorated function receives the result, the flags it names, and any the API lacks."""

    def decorate(report: Callable[..., None]) -> ApiCommand:
        command = click.command(cls=ApiCommand)(report)
        command.function = function
        return command

    return decorate


def progress_bar(items: Iterable[Item], label: str, length: int) -> Iterator[Item]:
    hidden = length < 2 or not sys.stderr.isatty()
    with click.progressbar(
        items, length, f"{label:13}", hidden, show_pos=True, file=sys.stderr
    ) as bar:
        yield from bar
