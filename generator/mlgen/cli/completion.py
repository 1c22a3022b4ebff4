"""What the shell offers when Tab is pressed."""

from collections.abc import Iterable
from contextlib import suppress

import click

from mlgen.families.bank import open_bank
from mlgen.families.listing import DIFFICULTIES
from mlgen.languages import languages as known
from mlgen.support.errors import MlgenError


def families(context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    with suppress(MlgenError):
        return _after_commas(
            typed, (each.id for each in open_bank(context.params.get("bank") or ()))
        )
    return []


def topics(context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    with suppress(MlgenError):
        return _after_commas(typed, ["all", *open_bank(context.params.get("bank") or ()).topics()])
    return []


def difficulties(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return _after_commas(typed, DIFFICULTIES)


def languages(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return _after_commas(typed, (each.code for each in known()))


def _after_commas(typed: str, names: Iterable[str]) -> list[str]:
    done, comma, last = typed.rpartition(",")
    return [done + comma + name for name in names if name.startswith(last)]
