"""Submissions, and whole files, that seem to answer some other assignment."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import log2

from mlgen.marking.answer_index import AnswerIndex
from mlgen.marking.issued_papers import IssuedPapers
from mlgen.marking.matching.claims import Claim, MarkScripts
from mlgen.marking.matching.fit import Trial, readable, trial_on
from mlgen.marking.matching.papers import CERTAIN
from mlgen.model.acceptance import flat
from mlgen.model.manifest import Manifest
from mlgen.model.marks import BlankMark, PartMark
from mlgen.roster.directory import Directory

# The course's other assignments, by name. They are read only if some row fits poorly.
OtherAssignments = Callable[[], Iterable[tuple[str, Manifest]]]

# In bits. A row fits from the first; a row alone, or a file, is out of place below the others.
_FITS = 3
_ROW_MISFITS = -3.5
_FILE_MISFITS = -4
_AGAINST_ANOTHER_ASSIGNMENT = 8
# Fewer than these can all be wrong by honest error.
_FEWEST_EXERCISES, _FEWEST_NUMBERS, _SMALL_CLASS = 3, 6, 8
_FEWEST_TO_AGREE, _FEWEST_MARKS = 3, 4
_MARK = re.compile(r"[0-9]{1,3}(?:[.,](?:0|[27]?5)0?)?")


def doubt_other_assignments(
    claims: Sequence[Claim], others: OtherAssignments, mark: MarkScripts
) -> None:
    """Doubt the rows that fit the same student's paper elsewhere."""
    poor = [claim for claim in claims if claim.trial.fit < CERTAIN and _is_open(claim)]
    for name, manifest in others() if poor else ():
        issued = IssuedPapers(manifest)
        directory = Directory(issued.known)
        scripts = []
        for claim in poor:
            student = directory.find(claim.student.id if claim.student else claim.typed_id)
            papers = issued.versions or filter(None, [issued.own(student)])
            filled = claim.submission.filled.keys()
            scripts += [(claim, p) for p in papers if filled <= issued.layout(p).blanks.keys()]
        marked = mark([(paper, claim.submission.answers) for claim, paper in scripts])
        index = AnswerIndex(issued.all if scripts else [])
        for (claim, paper), parts in zip(scripts, marked, strict=True):
            fit = trial_on(paper, parts, index).fit
            if fit - max(claim.trial.fit, 0) > _AGAINST_ANOTHER_ASSIGNMENT:
                claim.other_assignment = name
                claim.doubt(f"the answers fit the assignment {name} better than this one")


def misfit_of_file(claims: Sequence[Claim], issued: IssuedPapers) -> str:
    """Doubt the rows of one file that fit nothing. Returns the reason if that is all of them."""
    for home, count in Counter(claim.other_assignment for claim in claims).most_common(1):
        if home and count > len(claims) / 2:
            return f"its answers fit the assignment {home}, not this one"
    if _holds_marks([claim for claim in claims if _is_open(claim)]):
        return "its cells look like marks, not answers"
    judged = [claim for claim in claims if _is_open(claim) and _is_varied(claim.trial.parts)]
    if _agree_on_another_key(judged):
        return "its rows agree with one another, but fit nobody's paper"
    judged = [claim for claim in judged if _is_varied(claim.trial.telling)]
    evidence = sum(min(claim.trial.telling_fit, _FITS) for claim in judged)
    is_astray = len(judged) > 1 and evidence < _FILE_MISFITS
    is_suspect = is_astray or (len(judged) >= _SMALL_CLASS and evidence < len(judged) / 4)
    for claim in (each for each in judged if not each.doubts):
        trial = claim.trial
        is_flawed = any(blank.verdict != "right" for blank in readable(trial.telling))
        is_alone_astray = trial.telling_fit < _ROW_MISFITS and _is_long(trial)
        if is_alone_astray or (is_suspect and is_flawed and trial.fit < 2 * CERTAIN):
            claim.doubt("the answers fit no paper of this assignment")
    bar = CERTAIN + log2(len(claims) * len(issued.all) or 1)
    fits_someone = any(claim.trial.fits.max() > bar for claim in claims)
    if is_astray and not fits_someone and not _are_one_script(judged):
        return "its answers fit nobody's paper"
    return ""


def strange_columns(claims: Sequence[Claim], issued: IssuedPapers) -> tuple[list[str], bool]:
    """The filled columns that no paper has, and whether the file also lacks some of theirs."""
    layouts = [each.blanks.keys() for each in {issued.layout(paper) for paper in issued.all}]
    filled = {column for claim in claims for column in claim.submission.filled}
    offered = {column for claim in claims for column in claim.submission.answers}
    return sorted(filled.difference(*layouts)), not any(each <= offered for each in layouts)


def _is_open(claim: Claim) -> bool:
    """A PDF says which paper it is, so answers that fit nothing are simply wrong."""
    return claim.decision is None and not (claim.batch.is_trusted or claim.submission.file)


def _holds_marks(claims: Sequence[Claim]) -> bool:
    """Quarters of a point up to each part's worth, which vary and are seldom the right answer."""
    parts = (part for claim in claims for part in claim.trial.parts)
    cells = [(blank, part.max_points) for part in parts for blank in part.blanks if blank.typed]
    if len(cells) < _FEWEST_MARKS or not all(_MARK.fullmatch(blank.typed) for blank, _ in cells):
        return False
    shares = {float(blank.typed.replace(",", ".")) / most for blank, most in cells}
    right = sum(blank.verdict == "right" for blank, _ in cells)
    return len({b.typed for b, _ in cells}) > 1 and max(shares) == 1 and 4 * right < len(cells)


def _is_varied(parts: Sequence[PartMark]) -> bool:
    """One number in every box is no answer to another paper."""
    cells = {cell for blank in readable(parts) for cell in flat(blank.value)}
    return len({cell for cell in cells if not isinstance(cell, bool)}) > 1


def _is_long(trial: Trial) -> bool:
    numeric = [
        part.label[:-1]
        for part in trial.telling
        for blank in readable([part])
        if blank.verdict != "review" and not isinstance(blank.value, str | bool)
    ]
    return len(numeric) >= _FEWEST_NUMBERS and len(set(numeric)) >= _FEWEST_EXERCISES


def _are_one_script(claims: Sequence[Claim]) -> bool:
    """The same answers to different papers were passed round, and were no student's own work."""
    papers: defaultdict[object, set[str]] = defaultdict(set)
    for claim in claims:
        papers[tuple(claim.submission.filled.items())].add(claim.trial.paper.header.code)
    return all(len(codes) > 1 for codes in papers.values())


def _agree_on_another_key(claims: Sequence[Claim]) -> bool:
    """Whether, for most numbers of a shared paper, the class agrees on a wrong answer."""
    given: defaultdict[tuple[str, str], list[BlankMark]] = defaultdict(list)
    for trial in (claim.trial for claim in claims):
        for blank in readable(trial.parts):
            if isinstance(blank.value, int | float) and not isinstance(blank.value, bool):
                given[trial.paper.header.code, blank.column].append(blank)
    agreed = []
    for blanks in (each for each in given.values() if len(each) >= _FEWEST_TO_AGREE):
        wrong = Counter(
            f"{b.value:.2g}" for b in blanks if b.verdict in ("wrong", "follow-through")
        )
        right = sum(blank.verdict == "right" for blank in blanks)
        agreed.append(max(wrong.values(), default=0) >= max(_FEWEST_TO_AGREE, 10 * right))
    return sum(agreed) >= _FEWEST_TO_AGREE and sum(agreed) > len(agreed) / 2
