"""A filled grid of marks, with its cells as they were typed."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from mlgen.marking.by_hand.stored_grids import stored_path
from mlgen.marking.inputs.headings import column_named, exercise_named
from mlgen.marking.inputs.table import TableKind, tables_in
from mlgen.marking.stored_tables import received
from mlgen.model.grid import Grid, Heading
from mlgen.model.submission import Batch
from mlgen.support.errors import MlgenError
from mlgen.support.typed_text import tidied

_POINTS = r"(?:points?|pts?|marks?|score)"
_AMOUNT = r"\d+(?:[.,]\d+)?"
_RUBRIC = re.compile(r"[ ,]*(only )?rubric (\d{1,4})")
_MAXIMUM = re.compile(
    rf"(?: ?[(\[](?:bonus,? ?)?(?:(?:max\.?:?|out of|/)? ?({_AMOUNT}))? ?{_POINTS}?[)\]]"
    rf"| ?(?:/|max|out of) ?({_AMOUNT})| {_POINTS})$"
)
_BY_VERSION = re.compile(r"([^(]*) \(([a-z]: (?:bonus )?max [^()]*)\)(.*)")
_CODE = re.compile(r"\((?:exam|the letter; grid) (\w+)\)")
_NO_STUDENT = ("max", "maximum", "out of", "points possible", "mean", "average", "total")


def read_grid(path: Path, folder: Path, superseded: int, is_trusted: bool) -> tuple[Grid, str]:
    """Also returns a notice of the columns that hold something but were not read, if any."""
    tables, headings = tables_in(path, _GRID), dict[str, Heading]()
    for table in tables:
        for at, column in table.columns.answers.items():
            if "." in column:
                raise MlgenError(
                    f"{path} has a column for the answer box {column}, and marks are for whole "
                    "parts. If it holds students' answers, give it with --responses."
                )
            heading = _read_heading(table.headings[at])[1]
            if headings.setdefault(column, heading) != heading:
                raise MlgenError(f"{path}: its sheets have different headings for {column}.")
    rows = [
        row
        for table in tables
        for row in table.read(names_sheet=len(tables) > 1)
        if tidied(" ".join([*row.ids, row.name])) not in _NO_STUDENT
    ]
    code = _CODE.search(" ".join(tables[0].headings))
    batch = Batch(path.name, list(received(rows, superseded)), is_trusted)
    grid = Grid(batch, stored_path(path, folder), headings, code[1] if code else "", superseded)
    unread = ", ".join(dict.fromkeys(each[:40] for table in tables for each in table.unread))
    return grid, unread and f"Columns of {path.name} that name no part, and are not read: {unread}."


def _read_heading(typed: str) -> tuple[str | None, Heading]:
    """The part or exercise that it names, and what else it says."""
    text = tidied(typed[:1000])
    if listed := _BY_VERSION.fullmatch(text):
        name, heading = _read_heading(listed[1] + listed[3])
        versions = {
            letter.upper(): _read_heading(f"{listed[1]} ({about}){listed[3]}")[1]
            for letter, about in re.findall(r"([a-z]): ([^;]*)", listed[2])
        }
        return name, replace(heading, versions=versions)
    rubric = _RUBRIC.search(text)
    text = _RUBRIC.sub("", text)
    found = _MAXIMUM.search(text)
    amount = found and (found[1] or found[2])
    name = re.sub(rf"^{_POINTS} ", "", _MAXIMUM.sub("", text))
    return column_named(name) or exercise_named(name), Heading(
        float(amount.replace(",", ".")) if amount else None,
        int(rubric[2]) if rubric else 1,
        bool(rubric and rubric[1]),
    )


def _mark_columns(headings: Sequence[str]) -> dict[int, str]:
    return {at: name for at, each in enumerate(headings) if (name := _read_heading(each)[0])}


_GRID = TableKind(_mark_columns, "mark", "`1a` and `2`", "points.csv", "3,5")
