"""Which column of a download is the assignment's, and what it is out of."""

import math
import re

from mlgen.marking.uploads.download import Column, Download, number_in
from mlgen.marking.uploads.titles import title_key
from mlgen.support.errors import MlgenError

_LISTED = 30


def assignment_column(download: Download, title: str, asked: str | None, out_of: float) -> Column:
    wanted = (asked or title).strip()
    found = _titled(download.columns, wanted)
    if len(found) > 1:
        raise MlgenError(
            f"'{wanted}' could be {_quoted([each.heading for each in found], ' or ')}. "
            "Give the whole heading with --column, or rename one and download again."
        )
    if found and found[0].obstacle:
        raise MlgenError(f"'{found[0].heading}' {found[0].obstacle}")
    if found:
        return found[0]
    new = download.new_column(title, out_of) if wanted == title else None
    similar = [] if asked else _similar(download.columns, title)
    if new and not similar:
        return new
    titles = [each.titles[0] for each in (similar if new else download.columns)]
    if new:
        raise MlgenError(
            f"no column is called '{title}', but there is {_quoted(titles, ' and ')}. Choose it "
            f'with --column, or add a new column with --column "{title}".'
        )
    listed = f" It has {_quoted(titles, ', ')}." if titles else ""
    raise MlgenError(
        f"no column is called '{wanted}'.{listed} Choose one with --column, or make it in "
        f"{download.platform} and download again."
    )


def column_maximum(download: Download, column: Column, stated: float | None) -> float:
    """`stated` is what the teacher says that the column is out of."""
    maximum = stated if column.maximum is None else column.maximum
    if stated is not None and not 0 < stated < math.inf:
        raise MlgenError("--column-max must be a number above 0.")
    if maximum is None:
        raise MlgenError(
            f"it does not say what '{column.heading}' is out of. Look that up in "
            f"{download.platform}, and give it with --column-max."
        )
    if maximum <= 0:
        raise MlgenError(
            f"'{column.heading}' is out of 0. Give it points in {download.platform}, and download "
            "again."
        )
    if stated is not None and not math.isclose(stated, maximum):
        raise MlgenError(
            f"'{column.heading}' is out of {maximum:g}, not {stated:g}. Leave out --column-max."
        )
    highest = max((number_in(row.cell(column.index)) or 0 for row in download.students), default=0)
    if column.maximum is None and highest > maximum:
        raise MlgenError(
            f"'{column.heading}' has a mark of {highest:g}, so it is not out of {maximum:g}. "
            "Correct --column-max."
        )
    return maximum


def _titled(columns: list[Column], title: str) -> list[Column]:
    key = title_key(title)
    return [each for each in columns if each.heading == title] or [
        each
        for each in columns
        if title in each.titles or (key and key in map(title_key, each.titles))
    ]


def _similar(columns: list[Column], title: str) -> list[Column]:
    """Those that may be this assignment's, beside which a new column would count it twice."""
    words = {*title_key(title)}
    named = ((each, {*title_key(re.split("[:：]", each.titles[0])[-1])}) for each in columns)
    return [
        each
        for each, ending in named
        if words <= {*title_key(each.titles[0])} or (ending and ending <= words)
    ]


def _quoted(texts: list[str], joiner: str) -> str:
    more = f" and {len(texts) - _LISTED} more" if len(texts) > _LISTED else ""
    return joiner.join(f"'{text}'" for text in texts[:_LISTED]) + more
