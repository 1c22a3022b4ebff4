"""A row of a shuffled exam, where the version decides which question each column is."""

from collections.abc import Sequence

from mlgen.marking.issued_papers import IssuedPapers
from mlgen.marking.matching.claims import Claim
from mlgen.marking.reading import NO_ANSWER
from mlgen.model.manifest import StoredPaper
from mlgen.model.marks import some
from mlgen.support.typed_text import tidied


def stray_columns(claim: Claim, paper: StoredPaper, issued: IssuedPapers) -> list[str]:
    """Those with an answer that the paper has no box for. A dash is no answer."""
    boxes, filled = issued.layout(paper).blanks, claim.submission.filled
    return [x for x in filled if x not in boxes and not NO_ANSWER.match(tidied(filled[x]))]


def doubt_stray_columns(claims: Sequence[Claim], issued: IssuedPapers) -> None:
    """The letter is wrong, or an answer is under another version's column and would be lost."""
    known = {column for paper in issued.all for column in issued.layout(paper).blanks}
    for claim in claims:
        if claim.paper and (stray := known.intersection(stray_columns(claim, claim.paper, issued))):
            paper = issued.described(claim.paper)
            claim.doubt(f"it has answers under {some(sorted(stray))}, and {paper} has no such box")
