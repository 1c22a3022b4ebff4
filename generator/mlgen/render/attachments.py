"""Data files carried inside a PDF."""

from collections.abc import Iterable
from io import BytesIO

from mlgen.model.exercise import Exercise
from mlgen.model.view import ExerciseView


def with_data_files(printed: bytes, exercises: Iterable[Exercise | ExerciseView]) -> bytes:
    if not (files := [each.data for each in exercises if each.data]):
        return printed
    import pikepdf  # slow to import

    with pikepdf.open(BytesIO(printed)) as pdf:
        for file in files:
            spec = pikepdf.AttachedFileSpec(
                pdf,
                file.content,
                filename=file.name,
                description=file.name,
                mime_type="text/csv",
                creation_date="",
                mod_date="",
            )
            pdf.attachments[file.name] = spec
        pdf.save(out := BytesIO(), deterministic_id=True, fix_metadata_version=False)
    return out.getvalue()
