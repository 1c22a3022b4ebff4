"""A student's extra time, as a roster gives it: `25%`, `1.5x`, `30 min` or `2 days`."""

import math
import re
from dataclasses import dataclass
from datetime import timedelta

from mlgen.support.errors import MlgenError

_NUMBER = r"(?<![\w.,])\d{1,4}(?:[.,]\d{1,2})?(?![.,]?\d)"
_MINUTES, _HOURS = r"(?:min(?:ute)?s?|m|মিনিট)", r"(?:h(?:ou)?rs?|h|ঘণ্টা|ঘন্টা)"
_MORE = r"(?:extra|more|additional)"
_UNITS = {
    "per_hour": rf"{_MINUTES}(?: {_MORE})?(?: time)? ?(?:/|per|an|each|every) ?(?:hour|hr|h)",
    "percent": r"%|per ?cent|শতাংশ",
    "times": r"x|×|times?|গুণ",
    "minutes": _MINUTES,
    "hours": _HOURS,
    "days": r"days?|d|দিন",
    "weeks": r"weeks?|সপ্তাহ",
}
_NAMED_UNITS = "|".join(f"(?P<{name}>{unit})" for name, unit in _UNITS.items())
_AMOUNT = re.compile(
    rf"(?P<plus>\+ ?)?(?<!-)(?P<number>{_NUMBER})[ -]?(?:(?P<more>{_MORE}) )?(?:{_NAMED_UNITS})"
    rf"(?![a-z])(?P<then> {_MORE}| time)?"
)
_IN_FIGURES = {
    r"time[ -](?:and|&)[ -](?:a[ -]|one[ -])?half": "1.5x",
    r"time[ -](?:and|&)[ -](?:a[ -]|one[ -])?quarter": "1.25x",
    r"double[ -]time|^double$": "2x",
    r"(?<![a-z\d])[x×] ?(\d(?:[.,]\d+)?)(?![\d.,]| ?[%a-z])": r"\1x",
    r"(\d) ?h ?(\d\d)(?: ?min(?:ute)?s?| ?m)?\b": r"\1 h \2 min",
}
_FILLER = re.compile(r"\b(?:extra|extended|extensions?|additional|more|time|and|of)\b|[\W_]")
# Fewer hours than this can be meant for an exam too.
_LONGEST_EXAM_HOURS = 12
_MOST_SHARE, _MOST_DAYS = 3, 366
EXAMPLES = "25%, 1.5x, 30 min or 2 days"


@dataclass(frozen=True)
class ExtraTime:
    """A share or minutes lengthen an exam. Days or hours move a due time."""

    share: float = 0
    minutes: float = 0
    hours: float = 0
    days: float = 0

    @property
    def delay(self) -> timedelta:
        """How much later their work is due."""
        return timedelta(days=self.days, hours=self.hours)

    @property
    def exam_minutes(self) -> float:
        return self.minutes + 60 * self.hours * (self.hours < _LONGEST_EXAM_HOURS)

    @property
    def lengthens_exam(self) -> bool:
        return bool(self.share or self.exam_minutes)

    @property
    def for_exam(self) -> "ExtraTime":
        return ExtraTime(self.share, self.exam_minutes)

    @property
    def for_due(self) -> "ExtraTime":
        return ExtraTime(hours=self.hours, days=self.days)

    def lengthened(self, minutes: float) -> int:
        """Their duration of an exam, rounded up to a minute."""
        return math.ceil(round(minutes * (1 + self.share) + self.exam_minutes, 6))

    def __str__(self) -> str:
        """As `Student.extra_time` stores it."""
        share = f"{100 * self.share:g}%" if self.share < 1 else f"{1 + self.share:g}x"
        spans = (self.minutes, "minute"), (self.hours, "hour"), (self.days, "day")
        said = [f"{count:g} {unit}{'s' * (count != 1)}" for count, unit in spans if count]
        return ", ".join([share] * bool(self.share) + said)


def read_extra_time(text: str) -> ExtraTime:
    """Empty text is none. What is not understood is refused."""
    found, rest = find_extra_time(text)
    if _FILLER.sub("", rest) or (text.strip() and rest == text.casefold()):
        raise MlgenError(f"'{text[:60]}' is no amount of extra time. Write it as {EXAMPLES}.")
    return found


def find_extra_time(text: str) -> tuple[ExtraTime, str]:
    """The extra time that the text names, and its other words in lower case."""
    words = text.casefold()
    for phrase, figures in _IN_FIGURES.items():
        words = re.sub(phrase, figures, words)
    amounts = [_amount(each) for each in _AMOUNT.finditer(words)]
    found = ExtraTime(**dict(amounts))
    if len(set(amounts)) > len(dict(amounts)) or (found.share and found.minutes):
        raise MlgenError(f"'{text[:60]}' gives two amounts of extra time. Keep one.")
    if not 0 <= found.share <= _MOST_SHARE or found.delay.days > _MOST_DAYS:
        raise MlgenError(f"'{text[:60]}' is no likely extra time. Write it as {EXAMPLES}.")
    return found, _AMOUNT.sub(" ", words)


def _amount(found: re.Match[str]) -> tuple[str, float]:
    number = float(found["number"].replace(",", "."))
    unit = next(name for name in _UNITS if found[name])
    is_added = found["plus"] or found["more"] or found["then"] not in (None, " time")
    if unit == "percent" and number >= 100 and not is_added:
        if not found["then"]:
            raise MlgenError(
                f"'{found[0]}' may be the whole time or what is added. Write {number / 100:g}x "
                f"or {number / 100 + 1:g}x."
            )
        number -= 100
    shares = {"percent": number / 100, "times": number - 1, "per_hour": number / 60}
    if unit in shares:
        return "share", round(shares[unit], 4)
    return ("days", 7 * number) if unit == "weeks" else (unit, number)
