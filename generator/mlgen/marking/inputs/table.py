"""A filled responses table, or a form's or a quiz's export, as submissions."""

from pathlib import Path

from mlgen.errors import MlgenError
from mlgen.marking.inputs.headings import answer_columns, paper_columns
from mlgen.marking.submission import Submission
from mlgen.roster.forms import counts_rows, looks_like_time
from mlgen.roster.headings import Meaning, meaning_of
from mlgen.sheets import Row, read_sheets


def read_table(path: Path) -> list[Submission]:
    for rows in read_sheets(path):
        for index, row in enumerate(rows[:20]):
            if answer_columns(row.cells) and any(map(meaning_of, row.cells)):
                return _read(path, row.cells, rows[index + 1 :])
    raise MlgenError(f"{path} has no header row with a column `id` and columns such as `1a`.")


def _read(path: Path, headings: list[str], rows: list[Row]) -> list[Submission]:
    columns = [[row.cell(at) for row in rows if row.cell(at)] for at in range(len(headings))]
    answers = answer_columns(headings)

    def meaning(*wanted: Meaning) -> list[int]:
        return [at for one in wanted for at, each in enumerate(headings) if meaning_of(each) is one]

    counted = counts_rows([row.cells for row in rows])
    ids = meaning(Meaning.STUDENT_NUMBER, Meaning.ROLL_NUMBER, Meaning.PLATFORM_ID)
    emails = [at for at, cells in enumerate(columns) if cells and all("@" in c for c in cells)]
    times = [at for at, cells in enumerate(columns) if cells and all(map(looks_like_time, cells))]
    papers = paper_columns(headings, columns)
    return [
        Submission(
            source=path.name,
            row=row.number,
            ids=[row.cell(at) for at in ids if at or not counted],
            accounts=[row.cell(at) for at in emails + meaning(Meaning.LOGIN)],
            name=" ".join(map(row.cell, meaning(Meaning.NAME)[-1:])),
            paper=next(filter(None, map(row.cell, papers)), ""),
            time=row.cell(times[:2][-1]) if times else None,
            answers={name: row.cell(at) for at, name in answers.items()},
        )
        for row in rows
    ]
