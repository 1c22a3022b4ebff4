"""The files that carry totals to Canvas, Moodle, Brightspace and Blackboard."""

from mlgen.marking.uploads.canvas import canvas_upload
from mlgen.marking.uploads.filling import FilledGradebook, filled_gradebook
from mlgen.marking.uploads.moodle import moodle_notices, moodle_upload
from mlgen.marking.uploads.titles import column_title
from mlgen.marking.uploads.totals import Total

__all__ = [
    "FilledGradebook",
    "Total",
    "canvas_upload",
    "column_title",
    "filled_gradebook",
    "moodle_notices",
    "moodle_upload",
]
