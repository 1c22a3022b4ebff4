"""Which printing of a paper a student held, where a reprint has given it another code."""

from collections.abc import Sequence

from mlgen.marking.issued_papers import IssuedPapers
from mlgen.marking.matching.claims import Claim
from mlgen.model.manifest import StoredPaper


def code_sat(paper: StoredPaper, rows: Sequence[Claim], issued: IssuedPapers) -> str:
    """Empty unless the student's rows leave only one."""
    history = issued.history(paper)
    codes = [each.header.code for each in history]
    possible = {each.header.code for each in history if issued.is_within(paper, each)}
    for row in rows:
        then = issued.as_it_was(paper, row.received.superseded)
        possible &= {*codes[: history.index(then) + 1]} if then in history else possible
        named = issued.named(row.typed_paper) if row.typed_paper else None
        if named and (code := named.header.code) in codes and code in row.typed_paper.upper():
            # Homework's tables come with the newest code filled in, whichever was handed out.
            is_copied = paper.header.role == "version"
            possible &= {code} if is_copied else {*codes[: codes.index(code) + 1]}
    return possible.pop() if len(possible) == 1 else ""
