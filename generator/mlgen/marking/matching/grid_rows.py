"""Which paper each row of a grid was marked on. Its cells say nothing about that."""

from collections.abc import Sequence

from mlgen.marking.issued_papers import IssuedPapers, owner_of
from mlgen.marking.matching.claims import Claim
from mlgen.marking.matching.grid_misfits import has_column
from mlgen.marking.matching.papers import stated_paper
from mlgen.marking.matching.students import are_alike
from mlgen.model.grid import Grid
from mlgen.model.manifest import StoredPaper


def grid_paper(
    row: Claim, grid: Grid, issued: IssuedPapers, otherwise: StoredPaper | None
) -> StoredPaper | None:
    """`otherwise` is the paper that the student's answers or other rows are for."""
    typed, stated = row.typed_paper, stated_paper(row, issued)
    if typed and not issued.named(typed) and not grid.batch.is_trusted:
        row.doubt(f"no paper is called '{typed[:40]}'")
    if row.decision and otherwise and (not typed or issued.name_of(otherwise) == typed):
        return otherwise
    if stated and stated.header.code.casefold() in typed.casefold():
        return stated
    any_version = None if issued.is_shuffled else next(iter(issued.versions), None)
    paper = (stated if typed else None) or otherwise or stated or any_version
    if paper is None:
        return None
    if otherwise is not paper:
        paper = issued.as_it_was(paper, row.received.superseded)
    made_for = issued.by_code(grid.code)

    def fit(edition: StoredPaper) -> tuple[bool, bool, int]:
        layout, headings = issued.layout(edition), grid.headings.items()
        is_named = bool(made_for and issued.layout(made_for).standard == layout.standard)
        is_as_shuffled = bool(made_for and bool(made_for.header.order) == bool(layout.order))
        columns = sum(has_column(layout, name, each.on(edition)) for name, each in headings)
        return is_named, is_as_shuffled, columns

    return max([paper, *reversed(issued.history(paper))], key=fit)


def newest_paper(rows: Sequence[Claim], issued: IssuedPapers) -> StoredPaper:
    """For a student who has only marks by hand."""
    papers = [row.paper for row in rows if row.paper]
    papers = papers or issued.manifest.papers[:1]
    return issued.to_mark_on(max(papers, key=lambda each: issued.history(each).index(each)))


def doubt_other_papers(rows: Sequence[Claim], paper: StoredPaper, issued: IssuedPapers) -> None:
    """Marks must not be lost, or pass to another person, for being on another paper."""
    asked = {*issued.layout(paper).questions.values()}
    for row in rows:
        if row.paper is None:
            continue
        layout = issued.layout(row.paper)
        marked = {question for each in row.submission.filled for question in layout.parts_in(each)}
        kept = marked & {*issued.layout(issued.to_mark_on(row.paper)).questions.values()}
        if owner_of(row.paper.header) != owner_of(paper.header) or not kept <= asked:
            row.suggested_paper = paper
            both = map(issued.described, (row.paper, paper))
            row.doubt("its marks are for {}, but the student's other work is on {}".format(*both))
        if not are_alike(row.submission.name, rows[0].submission.name):
            row.doubt(f"{rows[0].submission.place} has the same id and another name")
