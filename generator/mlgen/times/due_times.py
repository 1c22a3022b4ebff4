"""Due times as instructors type them, and the instants that a submission's time can mean."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from mlgen.model.extra_time import ExtraTime
from mlgen.support.errors import MlgenError, suggestion
from mlgen.times.timestamps import YEAR_LAST, Moment, plain_time, read_time

# A time on this clock has passed everywhere on Earth.
LAST_ZONE = timezone(timedelta(hours=-12), "AoE")
FIRST_ZONE = timezone(timedelta(hours=14))
MINUTE = timedelta(minutes=1)
FULL_DATE = "'15 January 2027, 17:00'"
_ZONE_NAME = re.compile(r"\(?\b([a-z]{2,}(?:/[a-z][\w+-]+)+|aoe)\b\)?")
_OFFSET = re.compile(r"(?:utc|gmt)? ?([-+])(0?\d|1[0-4])(?::?([0-5]\d))?")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
# The second is how a spreadsheet saves a date that was typed with its month's name.
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)|^\d\d?-[a-z]{3}-\d\d\b")
_MIDNIGHT = re.compile(r"midnight|(?<![\d:.])12([:.]00){0,2} ?a\.? ?m")


class UnclearTimeError(MlgenError):
    """Its text goes on from the time that it is about: "has no year"."""


@dataclass(frozen=True)
class Span:
    """The first and last instants that a time can mean, in UTC."""

    first: datetime
    last: datetime


def read_zone(typed: str) -> tzinfo:
    text = plain_time(typed).strip("()")
    if text in ("utc", "gmt", "aoe"):
        return LAST_ZONE if text == "aoe" else UTC
    if found := _OFFSET.fullmatch(text):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(-offset if found[1] == "-" else offset)
    names, key = _zone_names(), text.replace(" ", "_")
    if key in names:
        return ZoneInfo(names[key])
    near = [name for name in names.values() if name.casefold().endswith(f"/{key}")]
    hint = f" Did you mean {near[0]}?" if near else suggestion(typed, list(names.values()))
    raise MlgenError(
        f"There is no time zone '{typed[:60]}'.{hint} Name a region and a city, such as "
        "Europe/London, America/New_York or Asia/Dhaka."
    )


@cache
def _zone_names() -> dict[str, str]:
    """Without those such as EST, which people mean to follow daylight saving."""
    return {name.casefold(): name for name in sorted(available_timezones()) if "/" in name}


def read_due(typed: str, zone: tzinfo | None, day_first: bool | None = None) -> datetime:
    """The last minute that is on time, in its own zone or else in `zone`, which may be None."""
    text = plain_time(typed)
    if _MIDNIGHT.search(text):
        raise UnclearTimeError("may be the start or the end of that day (write 23:59)")
    moment, zone = _typed_moment(text, zone, day_first)
    time = moment.start + (moment.length - MINUTE if moment.length > MINUTE else timedelta())
    # Of an hour that the clocks repeat or skip, the later reading.
    return max((time.replace(second=0, tzinfo=zone, fold=fold) for fold in (0, 1)), key=_in_utc)


def _typed_moment(
    text: str, zone: tzinfo | None, day_first: bool | None
) -> tuple[Moment, tzinfo | None]:
    if not _YEAR.search(text):
        raise UnclearTimeError("is no full date with its year")
    if named := _ZONE_NAME.search(text):
        try:
            zone, text = read_zone(named[1]), text.replace(named[0], " ").strip(" ,")
        except MlgenError:
            raise UnclearTimeError("names a time zone that does not exist") from None
    found = YEAR_LAST.search(text)
    moment, *others = _readings(text, True if found and found[2] == "." else day_first)
    if others:
        raise UnclearTimeError("may have its day or its month first")
    if moment is None:
        raise UnclearTimeError("cannot be read as a date")
    weekday = re.search(rf"\b({'|'.join(_WEEKDAYS)})", text)
    if weekday and weekday[1] != _WEEKDAYS[moment.start.weekday()]:
        raise UnclearTimeError(f"is on a {moment.start:%A}")
    if not moment.zone or _is_clock_of(moment, zone):
        return moment, zone
    is_abbreviation = moment.zone.isalpha() and moment.zone not in ("utc", "z")
    # ET and PT follow daylight saving, so they have no one offset.
    if moment.offset is None or (is_abbreviation and (zone or len(moment.zone) == 2)):
        raise UnclearTimeError(f"has the zone {moment.zone.upper()}, which is unclear on that day")
    return moment, timezone(moment.offset)


def span_of(typed: str, zone: tzinfo, day_first: bool | None) -> Span | None:
    """None if it cannot be read. A time with no zone of its own is in `zone`."""
    instants: list[datetime] = []
    for moment in _readings(typed, day_first):
        if moment is None:
            return None
        zones = [FIRST_ZONE, LAST_ZONE] if moment.offset is None else [timezone(moment.offset)]
        is_local = not moment.zone or (moment.offset is None and _is_clock_of(moment, zone))
        instants += [
            _in_utc(time.replace(tzinfo=each, fold=fold))
            for time in (moment.start, moment.start + moment.length - timedelta(seconds=1))
            for each in ([zone] if is_local else zones)
            for fold in (0, 1)
        ]
    return Span(min(instants), max(instants))


def has_own_zone(typed: str) -> bool:
    return bool((moment := read_time(typed, True)) and moment.zone)


def _readings(text: str, day_first: bool | None) -> set[Moment | None]:
    ways = (False, True) if day_first is None and YEAR_LAST.search(plain_time(text)) else ()
    found = {read_time(text, way) for way in ways or [bool(day_first)]}
    return {each if each and 1970 < each.start.year < 2200 else None for each in found}


def _is_clock_of(moment: Moment, zone: tzinfo | None) -> bool:
    if zone is None:
        return False
    if moment.offset is None:
        return (zone.tzname(moment.start) or "").casefold() == moment.zone
    return zone.utcoffset(moment.start) == moment.offset


def delayed(time: datetime, delay: ExtraTime) -> datetime:
    """Days keep the time on the clock when the clocks change. Hours are as long as ever."""
    moved = time + timedelta(days=delay.days) if delay.days else time
    elapsed = timedelta(hours=delay.hours, minutes=delay.minutes)
    return (_in_utc(moved) + elapsed).astimezone(time.tzinfo)


def _in_utc(time: datetime) -> datetime:
    """Python compares and subtracts times of one zone by their clocks alone."""
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
