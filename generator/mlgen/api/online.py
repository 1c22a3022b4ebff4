"""Files for students to use online: a practice page, and question banks for Moodle and Canvas."""

from typing import TYPE_CHECKING

from mlgen.api.keywords import keywords_from
from mlgen.planning.variant_options import ExportOptions, PracticeOptions

if TYPE_CHECKING:
    from mlgen.export.exporter import Exported
    from mlgen.practice.page import WrittenPage


@keywords_from(PracticeOptions)
def make_practice_page(options: PracticeOptions) -> "WrittenPage":
    from mlgen.practice.page import write_page

    return write_page(options)


@keywords_from(ExportOptions)
def export_questions(options: ExportOptions) -> "Exported":
    from mlgen.export.exporter import export

    return export(options)
