"""Moving the dates in headings, which are free text, and keeping the words around them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from mlgen.model.late_policy import read_delay
from mlgen.model.paper import PageSettings
from mlgen.support.errors import MlgenError
from mlgen.times.due_times import UnclearTimeError, read_due, read_zone

_MOST_DAYS = 3660
_SHIFT = re.compile(r"\+?(\d{1,4}) ?(?:(w|weeks?)|d|days?)")
_MONTH = (
    r"\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|(?:octo|novem|decem)ber|oct|nov|dec)\b"
)
_DAY = r"(?<![\d:])\d\d?(?:st|nd|rd|th)?"
# Each way to write a date, and how to write another like it.
_FORMS = {
    r"(?<!\d)20\d\d[-/.]\d\d?[-/.]\d\d?(?!\d)": "{0:%Y-%m-%d}",
    rf"{_DAY}[ .-]+(?:of )?{_MONTH}[ .,-]+20\d\d": "{0.day} {0:%B %Y}",
    rf"{_MONTH}[ .]+{_DAY}[ ,]+20\d\d": "{0:%B} {0.day}, {0:%Y}",
    # The new day may be one that could be taken for a month.
    r"(?<![\d:.])\d\d?[-/.]\d\d?[-/.]20\d\d": "{0.day} {0:%B %Y}",
}
_WEEKDAY = re.compile(
    r"\b(?:((?:mon|tues|wednes|thurs|fri|satur|sun)day)|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)\b",
    re.IGNORECASE,
)
# What is left of a second date, as in "1 to 3 March 2027".
_ANOTHER_DATE = re.compile(
    rf"{_MONTH}|\b20\d\d\b|\d/\d|{_DAY} ?(?:[-–/&,]|to|and|or) ?\0|বার", re.IGNORECASE
)


class Dates:
    """`unmoved` gathers a sentence on each text that had to be left empty."""

    def __init__(self, days: int | None) -> None:
        self.days = days
        self.unmoved: dict[str, str] = {}

    def moved(self, text: str, what: str, zone: str = "") -> str:
        """Empty for one that cannot be moved, since last term's date must not be printed."""
        if not text.strip() or (what.endswith("cutoff") and read_delay(text)):
            return text
        try:
            if self.days is None:
                raise UnclearTimeError("has no --shift or --start to move it by")
            new = _shifted(text, timedelta(self.days))
            if _is_clear(text, zone) and not _is_clear(new, zone):
                raise UnclearTimeError("names a time zone that does not hold on the new date")
        except UnclearTimeError as error:
            self.unmoved[what] = f"{what} is left empty, as '{text}' {error}."
            return ""
        return new


def days_to_move(shift: str | None, start: str | None, old: Iterable[PageSettings]) -> int | None:
    if shift is not None and start is not None:
        raise MlgenError("Say once how far the dates move: with --shift or with --start.")
    if shift is not None:
        if not (found := _SHIFT.fullmatch(shift.strip().lower())):
            raise MlgenError(f"--shift takes weeks or days, as in '52 weeks', not '{shift[:40]}'.")
        days = int(found[1]) * (7 if found[2] else 1)
    elif start is not None:
        dates = [day for each in old for day in map(_day_in, (each.date, each.due)) if day]
        if not dates:
            raise MlgenError("No assignment has a full date to move to --start. Leave it out.")
        try:
            days = (read_due(start, None).date() - min(dates)).days
        except UnclearTimeError as error:
            raise MlgenError(f"--start '{start[:40]}' {error}. Write it as 2028-01-14.") from None
    else:
        return None
    if not 0 < days <= _MOST_DAYS:
        raise MlgenError(f"That moves the dates by {days} days. Choose 1 to {_MOST_DAYS:,}.")
    return days


def _shifted(text: str, shift: timedelta) -> str:
    if not (found := _written_date(text)):
        return _in_figures(read_due(text, None) + shift)
    place, form = found
    rest = f"{text[: place.start()]}\0{text[place.end() :]}"
    if _ANOTHER_DATE.search(rest) or len(_WEEKDAY.findall(rest)) > 1:
        raise UnclearTimeError("has more than one date")
    weekday = _WEEKDAY.search(rest)
    old = read_due(place[0], None)
    if weekday and weekday[0][:3].title() != f"{old:%a}":
        raise UnclearTimeError(f"is on a {old:%A}")
    new = old + shift
    rest = _WEEKDAY.sub(lambda each: f"{new:%A}" if each[1] else f"{new:%a}", rest)
    return rest.replace("\0", form.format(new))


def _written_date(text: str) -> tuple[re.Match[str], str] | None:
    found = ((re.search(pattern, text, re.IGNORECASE), form) for pattern, form in _FORMS.items())
    return next(((place, form) for place, form in found if place), None)


def _in_figures(time: datetime) -> str:
    """For a date in another language. One with no time of day is read as its last minute."""
    clock = time.isoformat(" ", "minutes")
    return clock.removesuffix(" 23:59")


def _day_in(text: str) -> date | None:
    found = _written_date(text)
    try:
        return read_due(found[0][0] if found else text, None).date()
    except UnclearTimeError:
        return None


def _is_clear(text: str, zone: str) -> bool:
    try:
        read_due(text, read_zone(zone) if zone else None)
    except UnclearTimeError:
        return False
    return True
