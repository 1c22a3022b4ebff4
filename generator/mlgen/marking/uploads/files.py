"""Every upload file for one column of totals."""

from collections.abc import Sequence

from mlgen.marking.uploads.canvas import canvas_upload
from mlgen.marking.uploads.filling import Gradebook, filled_gradebook
from mlgen.marking.uploads.moodle import moodle_upload
from mlgen.marking.uploads.totals import Total, Upload, with_marks
from mlgen.model.marks import some
from mlgen.model.paper import Student


def usual_maximum(maxima: Sequence[float]) -> float:
    return max(set(maxima), key=lambda each: (maxima.count(each), each), default=0)


def upload_files(
    totals: Sequence[Total],
    held: Sequence[Student],
    everyone: Sequence[Student],
    column: str,
    out_of: float,
    download: Gradebook | None,
) -> tuple[dict[str, bytes], list[str]]:
    """The files by name, and notices. `held` are those whose totals are not final."""
    uploads = [
        Upload("canvas.csv", canvas_upload(totals, column, out_of, everyone), []),
        moodle_upload(totals, column),
        *([filled_gradebook(download, totals, held, column, out_of)] if download else []),
    ]
    notices = [notice for each in uploads for notice in each.notices]
    if over := [each.student.id for each in with_marks(totals) if each.is_over_full]:
        notices.append(
            f"Above full marks, by a bonus: {some(over)}. Moodle's files give them full marks, "
            "as its import may stop at more. In Brightspace, set the item to Can Exceed."
        )
    return {each.file_name: each.content for each in uploads}, notices
