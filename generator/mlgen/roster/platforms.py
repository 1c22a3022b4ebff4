"""Columns whose meaning depends on which platform wrote the table."""

import re
from typing import Literal

from mlgen.roster.forms import counts_rows
from mlgen.roster.headings import Meaning, heading_key, meaning_of
from mlgen.roster.ids import looks_like_id
from mlgen.spreadsheets import Row

Platform = Literal["", "brightspace", "canvas", "github"]


def platform_of(header: Row) -> Platform:
    keys = {heading_key(cell) for cell in header.cells}
    sis = [meaning_of(header.cells[at]) for at in _sis_columns(header)]
    if "id" in keys and (sis[1:] or Meaning.LOGIN in sis or {"student", "section"} <= keys):
        return "canvas"
    if keys & {"orgdefinedid", "endoflineindicator"}:
        return "brightspace"
    return "github" if {"identifier", "githubusername"} <= keys else ""


def column_meanings(header: Row, body: list[Row], width: int) -> list[Meaning | None]:
    keys = [heading_key(header.cell(at)) for at in range(width)]
    meanings = [meaning_of(header.cell(at)) for at in range(width)]

    if "completiontime" in keys or counts_rows([row.cells for row in body]):
        # Microsoft Forms numbers the responses under "ID", and calls a question of that name "ID2".
        meanings = [meaning_of(re.sub("(?<=^ID)[12]$", "", header.cell(at))) for at in range(width)]
        meanings[0] = Meaning.OTHER
    if "registration" in keys:
        at = keys.index("registration")
        if not any(looks_like_id(row.cell(at)) for row in body):  # a date, or yes and no
            meanings[at] = Meaning.OTHER
        elif "id" in keys:  # R/exams
            meanings[keys.index("id")] = Meaning.LOGIN
    if platform_of(header) == "canvas" and len(sis := _sis_columns(header)) == 2:
        for at, usual in (
            (0, Meaning.NAME),
            (sis[0], Meaning.STUDENT_NUMBER),
            (sis[1], Meaning.LOGIN),
        ):
            meanings[at] = meanings[at] or (None if usual in meanings else usual)
    return meanings


def _sis_columns(header: Row) -> list[int]:
    """Canvas's user id and login, whose headings say SIS in every language."""
    return [at for at, cell in enumerate(header.cells) if re.search(r"\bSIS\b", cell, re.A | re.I)]
