from datetime import timedelta

import pytest

from mlgen.model.extra_time import read_extra_time
from mlgen.support.errors import MlgenError

STORED = {
    "": "",
    "25%": "25%",
    "+25 % extra time": "25%",
    "1.5x": "50%",
    "x1,5": "50%",
    "Time and a half": "50%",
    "150% time": "50%",
    "100% extra": "2x",
    "double time": "2x",
    "1x": "",
    "10 min per hour": "16.67%",
    "30 min": "30 minutes",
    "৩০ মিনিট": "30 minutes",
    "1h30": "30 minutes, 1 hour",
    "2-day extension": "2 days",
    "1 week": "7 days",
    "25%; 48 hours": "25%, 48 hours",
}


@pytest.mark.parametrize(("typed", "stored"), STORED.items())
def test_extra_time_is_read_as_typed_and_as_stored(typed, stored):
    assert str(read_extra_time(typed)) == stored
    assert read_extra_time(stored) == read_extra_time(typed)


@pytest.mark.parametrize(
    "typed", ["yes", "extra time", "30", "150%", "0.5x", "25x", "-25%", "25% or 50%", "2 months"]
)
def test_unclear_extra_time_is_refused(typed):
    with pytest.raises(MlgenError, match=r"Write|Keep"):
        read_extra_time(typed)


def test_a_share_or_minutes_lengthen_an_exam_and_days_or_hours_move_a_due_time():
    typed = ["25%", "20 min", "1 hour", "48 hours", "2 days"]
    assert [read_extra_time(each).lengthened(90) for each in typed] == [113, 110, 150, 90, 90]
    delays = [read_extra_time(each).delay / timedelta(hours=1) for each in typed]
    assert delays == [0, 0, 1, 48, 48]
