"""Filled PDFs as submissions: one, a folder of them, or a learning system's zip."""

from collections.abc import Collection
from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from mlgen.marking.inputs.files.senders import Origin, origins_of
from mlgen.marking.inputs.files.walking import HandedFile, files_in, is_pdf, source_name
from mlgen.marking.inputs.submission_order import with_clues_to_order
from mlgen.model.submission import Submission

# What students hand in by mistake. Given alone, it goes to review, and is not read as a table.
_NEVER_TABLES = ".pdf .zip .jpg .jpeg .png .heic .gif .webp .tif .tiff .doc .docx .odt .pages"


def holds_files(path: Path) -> bool:
    if path.is_dir() or path.suffix.lower() in _NEVER_TABLES.split():
        return True
    with path.open("rb") as file:
        return is_pdf(file.read(1024))


def read_files(path: Path, codes: Collection[str]) -> list[Submission]:
    """One for each file, whatever it holds. `codes` are those of the assignment's papers."""
    source, read = source_name(path), list[Submission]()
    listing = None
    for file in files_in(path):
        if file.is_listing:
            listing = file
        else:
            read.append(_submission(file, source, codes))
    origins = origins_of([each.file for each in read], listing, path)
    absent = origins.keys() - {each.file for each in read}
    read += [
        _submission(HandedFile(name, fault="absent"), source, codes) for name in sorted(absent)
    ]
    return with_clues_to_order(
        [_with_origin(each, row, origins[each.file]) for row, each in enumerate(read, 1)]
    )


def _submission(file: HandedFile, source: str, codes: Collection[str]) -> Submission:
    from mlgen.marking.inputs.files.filled_pdf import Form, read_form  # slow to import

    form = Form(fault=file.fault) if file.fault else read_form(file.content, codes)
    return Submission(
        source=source,
        row=0,
        file=file.name,
        ids=[] if form.id is None else [form.id],
        name=form.name,
        paper=form.code,
        answers=form.answers,
        fault=form.fault,
        digest=sha256(b"%d%s" % (file.size, file.content)).hexdigest()[:16] if form.fault else "",
    )


def _with_origin(submission: Submission, row: int, origin: Origin) -> Submission:
    """Where an unnamed paper's id is left empty, the sender's stands in."""
    sender = origin.sender
    ids = [submission.ids[0] or sender.id] if submission.ids else [""]
    return replace(
        submission, row=row, ids=ids, sender=sender, time=origin.time, is_late=origin.is_late
    )
