"""How long an exam lasts, from the text that its paper prints."""

import re
import unicodedata

from mlgen.model.extra_time import read_extra_time
from mlgen.support.errors import MlgenError

_CLOCK = r"(\d\d?)(?:[:.h](\d\d))? ?(?:([ap])\.?m\.?)?"
_FROM_TO = re.compile(rf"(?:from )?{_CLOCK} ?(?:[-–—]|to|until|থেকে) ?{_CLOCK}")
_IN_FIGURES = {
    r"^(\d+)$": r"\1 min",
    # A larger number before the colon may be when the exam starts.
    r"^0?([0-5]):(\d\d)(?: ?h(?:ou)?r?s?)?$": r"\1 h \2 min",
    r"^half an hour$": "30 min",
    r"^(?:an|one|এক) ": "1 ",
    r"^(?:two|দুই) ": "2 ",
    r"^(?:three|তিন) ": "3 ",
    r"^দেড় ": "1.5 ",
    r"^আড়াই ": "2.5 ",
    r"^(\d)(?: ?½| 1/2| and a half)": r"\1.5",
    r"^(\d) hours? and a half$": r"\1.5 h",
    r"^(\d ?h(?:ou)?r?s?) ?(\d\d)$": r"\1 \2 min",
    r"(?<=[a-z])(?=\d)": " ",
}
_LONGEST_BY_CLOCK = 8 * 60


def minutes_allowed(duration: str) -> float:
    """By a length, or by times of day such as `09:00-10:30`. 0 if it cannot be read."""
    times = _FROM_TO.fullmatch(_plain(duration))
    return _between(times) if times else minutes_in(duration)


def minutes_in(duration: str) -> float:
    """Of a length such as `90`, `1.5 hours` or `1 h 30`. 0 if it says anything more."""
    text = _plain(duration)
    for phrase, figures in _IN_FIGURES.items():
        text = re.sub(phrase, figures, text)
    try:
        found = read_extra_time(text)
    except MlgenError:
        return 0
    return 0 if found.share or found.days else found.minutes + 60 * found.hours


def _plain(duration: str) -> str:
    text = unicodedata.normalize("NFC", " ".join(duration.casefold().split()))
    return re.sub(r"\d", lambda digit: str(int(digit[0])), text)


def _between(times: re.Match[str]) -> int:
    """No exam lasts twelve hours, so am and pm make no difference. `60-90` is no time of day."""
    (start, past), (end, end_past) = ((int(times[at]), int(times[at + 1] or 0)) for at in (1, 4))
    is_clock = any(times.group(2, 3, 5, 6)) and max(start, end) <= 24 and max(past, end_past) < 60
    minutes = (60 * (end - start) + end_past - past) % (12 * 60)
    return minutes if is_clock and minutes <= _LONGEST_BY_CLOCK else 0
