import subprocess
import sys

import pytest

from mlgen.marking.inputs.submission_order import oldest_first, with_clues_to_order
from mlgen.model.submission import Submission


def table(*times, source="form.csv", who="7"):
    """`who` has a letter for each row's student, or one for all."""
    return with_clues_to_order(
        [
            Submission(source=source, row=n, ids=[each], time=time, answers={"1a": f"{source}{n}"})
            for n, (time, each) in enumerate(zip(times, who * len(times), strict=False))
        ]
    )


def order(submissions):
    found = oldest_first([each for each in submissions if each.ids == ["7"]])
    return found and [each.row for each in found]


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("2026-10-05T09:30:00", "2026-10-05T15:04:00.5"),
        ("2026-10-05T15:00:00+06:00", "2026-10-05T10:00:00Z"),
        ("2026/10/05 3:00:00 PM GMT+6", "2026/10/05 11:00:00 AM GMT+1"),
        ("2026/10/05 3:00:00 PM GMT+5:30", "2026/10/05 9:00:00 AM GMT-5"),
        ("2026/11/01 1:50:00 AM EDT", "2026/11/01 1:10:00 AM EST"),
        ("2026/10/05 9:00:00 AM IST", "2026/10/05 1:00:00 PM IST"),
        ("2026-09-25 20:00:00 UTC", "2026-09-25 17:00:00 -0400"),
        ("2026/10/05 11:00:00 a. m. GMT-5", "2026/10/05 3:04:00 p.\u00a0m. GMT-5"),
        ("2026/10/05 12:30:00 a.m.", "2026/10/05 1:00:00 a.m."),
        ("2026/10/05 11:00:00\u202fAM", "2026/10/05 12:04:00\u202fPM"),
        ("2026/10/5 上午11:00:00", "2026/10/5 下午3:04:00"),
        ("2026/10/5 上午 11:00:00 GMT+8", "2026/10/12 下午 3:04:00 GMT+8"),
        ("2026/10/05 11:00:00 午前 GMT+9", "2026/10/05 3:04:00 午後 GMT+9"),
        ("2026. 9. 12 오전 11:00:00", "2026. 10. 5 오후 3:04:05"),
        ("2026/10/05 11:00:00 π.μ. EET", "2026/10/05 3:04:05 μ.μ. EET"),
        ("2026/10/05 11:00:00 ÖÖ GMT+3", "2026/10/05 3:04:05 ÖS GMT+3"),
        ("11:00:00 ص 2026/10/05", "3:04:05 م 2026/10/05"),
        ("2026年9月12日 9:00", "2026年10月5日 8:00"),
        ("২১/১০/২০২৬ ৯:০০:০০", "২১/১০/২০২৬ ১৫:০৪:০০"),
        ("30. September 2026 16:00", "5. Oktober 2026 15:04"),
        ("Monday, 5 October 2026, 11:04 AM", "Monday, 5 October 2026, 3:04 PM"),
        ("lunes, 5 de octubre de 2026, 15:04", "martes, 3 de noviembre de 2026, 09:00"),
        ("30 сентября 2026 г., 15:04", "5 октября 2026 г., 9:04"),
        ("46300.375", "46300,6277777778"),
        ("46300.6277777778", "2026-10-05 15:10"),
        ("30/09/2026 16:00", "01/10/2026 09:00"),
        ("9/30/26 16:00", "10/1/26 9:00"),
        ("1/10/26 10:00", "2/10/26 9:00"),
        ("12.09.2026 16:00", "01.10.2026 09:00"),
        ("5.10.2026 klo 9.04.05", "5.10.2026 klo 15.04.05"),
        ("05/10/2026 09.04", "05/10/2026 15.04"),
        ("09:00:00 21/10/2026", "08:00:00 22/10/2026"),
        ("2026-10-04", "2026-10-05 00:10"),
        ("2026-10-03 09:00 UTC", "2026-10-05 09:00"),
    ],
)
def test_times_in_any_spelling_and_row_order(older, newer):
    assert order(table(older, newer)) == [0, 1]
    assert order(table(newer, older)) == [1, 0]


@pytest.mark.parametrize(
    "times",
    [
        ("2026-10-05 09:00", ""),
        ("2026-10-05 09:00", "yesterday"),
        ("2026-10-05 09:00", "15:04"),
        ("2026-10-05 09:00", "2026-13-45 09:00"),
        ("2026-10-05 09:00", "2026-10-05"),
        ("03/04/2026 09:00", "04/03/2026 09:00"),
        ("2026-10-05 09:00 UTC", "2026-10-05 15:00"),
        ("2026-10-05 09:00 UTC", "2026-10-05 13:00 IST"),
        ("26/09/30 09:00", "26/10/01 09:00"),
    ],
)
def test_an_order_that_cannot_be_known(times):
    assert order(table(*times)) is None


def test_other_rows_show_which_number_is_the_day():
    times = ("03/04/2026 09:00", "04/03/2026 09:00")
    assert order(table(*times, "25/03/2026 09:00", who="778")) == [1, 0]
    assert order(table(*times, "03/25/2026 09:00", who="778")) == [0, 1]


def test_a_column_in_which_excel_swapped_some_dates():
    october = ("13/10/2026 09:00", "2026-12-10T09:00:00", "2026-05-10T09:00:00")
    assert order(table(*october)) == [2, 1, 0]
    assert order(table("10/13/2026 09:00", "2026-12-10T09:00:00", "2026-05-10")) == [2, 1, 0]
    assert order(table("13/10/2026 09:00", "2026-10-02T09:00:00")) == [1, 0]
    assert order(table("13/10/2026 09:00", "2026-11-10T09:00:00")) is None


def test_rows_part_one_minute_only_in_a_sorted_table():
    same = ("2026-10-05 09:00", "2026-10-05 09:00")
    assert order(table(*same, "2026-10-05 10:00", who="778")) == [0, 1]
    assert order(table("2026-10-05 10:00", *same, who="877")) is None


def test_a_counter_parts_one_minute_and_equal_answers_need_no_order():
    def sent(row, answer, sequence=None):
        about = {"source": "f", "ids": ["7"], "time": "1/10/26 9:00"}
        return Submission(row=row, sequence=sequence, answers={"1a": answer}, **about)

    assert order([sent(2, "x", 9), sent(3, "y", 4)]) == [3, 2]
    assert order([sent(2, "x"), sent(3, "x")]) == [2, 3]


def test_ties_and_untimed_submissions_keep_their_place_across_files():
    late, early = table("2026-10-06 09:00:30", "2026-10-05 09:00:00")
    (untimed,) = table(None, source="paper.csv")
    (resaved,) = table("2026-10-06 09:00", source="copy.csv")
    assert oldest_first([late, untimed, early, resaved]) == [early, untimed, late, resaved]


def test_single_submissions_load_no_date_library(tmp_path):
    (path := tmp_path / "a.csv").write_text("Timestamp,id,1a\n1/2/26 9:00,7,1\n1/2/26 9:00,8,1")
    code = (
        "import sys, pathlib; from mlgen.marking.inputs import submission_order, table;"
        "rows = table.read_table(pathlib.Path(sys.argv[1]));"
        "submission_order.oldest_first(rows[:1]);"
        "sys.exit('dateparser' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, path], check=False).returncode == 0
