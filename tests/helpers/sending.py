"""A class of three with a week's homework, for the tests of sending."""

from io import BytesIO
from pathlib import Path

import pikepdf

from helpers.classroom import Classroom, answers_to
from helpers.command_line import run

ROSTER = ["1,Ada Okafor,ada@b.edu", "2,Ben Silva,ben@b.edu", "3,Chen Wei,chen@b.edu"]
ADDRESSES = ["ada@b.edu", "ben@b.edu", "chen@b.edu"]
FUTURE, PAST = "--due '2099-03-01 12:00 UTC'", "--due '2020-03-01 12:00 UTC'"


def build(flags="", roster=ROSTER, kind="homework", header="id,name,email", runner=run):
    Path("class.csv").write_text("\n".join([header, *roster]), "utf-8")
    common = "--roster class.csv --out hw --name week-1 --seed 1"
    common += " --families apples" * (".toml" not in flags)
    return runner(f"{kind} {common} {flags}")


def mark(**changed):
    """Ada has 7 of 7, Ben has 3 and Chen has 6, unless `s1`, `s2` or `s3` says otherwise."""
    room = Classroom(Path("hw"))
    usual = {"s1": {}, "s2": {"1c": ""}, "s3": {"1a": ""}} | changed
    rows = [room.perfect(key[1:]) | cells for key, cells in usual.items() if cells is not None]
    room.grade(rows, feedback=True)
    return room


def own(kind, student):
    (path,) = Path("hw", kind).glob(f"{student}_*.pdf")
    return path.read_bytes()


def filled(student, content, **changed):
    typed = answers_to(Classroom(Path("hw")).papers[student]) | changed
    with pikepdf.open(BytesIO(content)) as pdf:
        for field in pdf.acroform.fields:
            if field.fully_qualified_name in typed:
                field.obj.V = typed[field.fully_qualified_name]
        pdf.save(saved := BytesIO())
    return saved.getvalue()
