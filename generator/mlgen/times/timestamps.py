"""What a time, as a form or a spreadsheet wrote it, can mean."""

import re
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from mlgen.roster.forms import SERIAL_DAY
from mlgen.support.typed_text import tidied

YEAR_FIRST = re.compile(r"(?<![\d:.])(\d{4}) ?[-/.] ?(\d\d?) ?[-/.] ?(\d\d?)(?!\d)(?:\.|t(?=\d))?")
YEAR_LAST = re.compile(r"(?<![\d:.])(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?![\d:])\.?")
# Each names several zones: IST is India's, Ireland's and Israel's.
_UNCLEAR_ZONES = ("ist", "cst", "cdt", "bst", "ast", "adt", "gst", "sst", "amt", "ect")
# Spellings that dateparser does not know.
_RESPELLINGS = {
    r"\b([ap])\. ?m\b\.?": r"\1m",
    "অপরাহ্ণ": "pm",
    "পূর্বাহ্ণ": "am",
    r"(?<= )(?:klo |kl\.? )?(\d\d?)\.(\d\d)(?:\.(\d\d))?(?= [^\d\s]|$)": r"\1:\2:\3",
    r":(?!\d)": "",
}


class Moment(NamedTuple):
    """A time by its own clock. One written without seconds, or with no clock, has a `length`."""

    start: datetime
    length: timedelta
    zone: str = ""
    offset: timedelta | None = None


@lru_cache(maxsize=4096)
def read_time(cell: str, day_first: bool) -> Moment | None:
    """`day_first` counts only where the date can be read in both ways."""
    text = plain_time(cell)
    if re.fullmatch(rf"{SERIAL_DAY}([.,]\d+)?", text):
        seconds = round(float(text.replace(",", ".")) * 86400)
        step = 86400 / 10 ** len(text[6:])
        return Moment(
            datetime(1899, 12, 30) + timedelta(seconds=seconds), timedelta(seconds=max(step, 1))
        )
    if found := YEAR_FIRST.search(text):
        year, month, day = map(int, found.groups())
    elif found := YEAR_LAST.search(text):
        month, day, year = map(int, found.group(1, 3, 4))
        if month > 12 or (day_first and day <= 12):
            month, day = day, month
    if found:
        # Spelled out, as dateparser would swap the numbers to suit a language that it guessed.
        try:
            date = datetime(year + 2000 * (year < 100), month, day)
        except ValueError:
            return None
        text = f"{date:%Y-%m-%d} {text[: found.start()]} {text[found.end() :]}".strip()
    return _parsed(text, is_year_first=bool(found))


def plain_time(cell: str) -> str:
    return re.sub("[\u200e\u200f\u061c]", "", tidied(cell[:100]))


def _parsed(text: str, is_year_first: bool) -> Moment | None:
    import dateparser

    for spelling, known in _RESPELLINGS.items():
        text = re.sub(spelling, known, text)
    time = dateparser.parse(
        text,
        settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
        | ({"DATE_ORDER": "YMD"} if is_year_first else {}),
    )
    if not time:
        return None
    has_seconds = time.second or re.search(r"(?<![+\d-])\d\d?:\d\d:\d\d", text)
    has_clock = time.hour or time.minute or re.search(r"\d:\d\d", text)
    length = timedelta(seconds=1 if has_seconds else 60 if has_clock else 86400)
    zone = (time.tzname() or "").casefold()
    offset = None if zone in _UNCLEAR_ZONES else time.utcoffset()
    return Moment(time.replace(tzinfo=None, microsecond=0), length, zone, offset)
