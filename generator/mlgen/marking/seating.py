"""Who each row of responses is, and which paper they sat."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from mlgen.manifest import Manifest, StoredPaper
from mlgen.marking.marks import Stray
from mlgen.marking.numerals import tidied
from mlgen.marking.submissions import Submission, latest
from mlgen.papers import Student


@dataclass(frozen=True)
class Seat:
    student: Student
    paper: StoredPaper
    answers: dict[str, str]

    @property
    def is_anonymous(self) -> bool:
        """A spare whose taker gave no id."""
        return self.paper.cover.role == "spare" and self.student.id == self.paper.cover.student.id


@dataclass
class Seating:
    seats: dict[str, Seat] = field(default_factory=dict)
    unknown: list[Stray] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


class Directory:
    """Finds an id whatever its case or digits, or if a spreadsheet dropped its leading zeros."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._exact: dict[str, str] = {}
        self._loose: defaultdict[str, set[str]] = defaultdict(set)
        for student in students:
            self._exact[student.id] = student.id
            accounts = (student.accounts.get(kind) for kind in ("email", "login"))
            for known in filter(None, (student.id, *accounts)):
                self._loose[loose_id(known)].add(student.id)

    def find(self, typed: str) -> str | None:
        found = self._loose.get(loose_id(typed), set())
        return self._exact.get(typed) or (next(iter(found)) if len(found) == 1 else None)


def loose_id(typed: str) -> str:
    text = tidied(typed)
    if re.fullmatch(r"\d+(\.0+)?|\d{1,3}([, ]\d{3})+(\.0+)?", text):
        return re.sub("[, ]", "", text.partition(".")[0]).lstrip("0") or "0"
    return text


class _UnseatedError(Exception):
    """Why a row cannot be marked."""


def seat_class(manifest: Manifest, submissions: Sequence[Submission]) -> Seating:
    usher, seating = _Usher(manifest, submissions), Seating()
    rows: defaultdict[str, dict[int, tuple[Submission, Seat]]] = defaultdict(dict)
    for submission in submissions:
        try:
            seat = usher.seat(submission)
        except _UnseatedError as reason:
            if submission.answers:
                seating.unknown.append(Stray(submission.row, usher.id_of(submission), str(reason)))
        else:
            if submission.answers or not seat.is_anonymous:
                rows[seat.student.id][submission.row] = submission, seat
    for student_id, own in rows.items():
        sent = [submission for submission, _ in own.values() if submission.answers]
        row = latest(sent).row if sent else max(own)
        seat = seating.seats[student_id] = own[row][1]
        if len(sent) > 1:
            seating.notices.append(
                f"{student_id} has {len(sent)} submissions. The last, in row {row}, counts."
            )
        owner = seat.paper.cover.student.id
        if seat.paper.cover.role == "student" and owner != student_id:
            seating.notices.append(
                f"{student_id} is marked on the paper of {owner}, as row {row} says."
            )
    return seating


class _Usher:
    def __init__(self, manifest: Manifest, submissions: Sequence[Submission]) -> None:
        self._own = {p.cover.student.id: p for p in manifest.papers if p.cover.role == "student"}
        self._directory = Directory(paper.cover.student for paper in self._own.values())
        self._versions = [paper for paper in manifest.papers if paper.cover.role == "version"]
        self._shared = {
            _paper_key(paper.cover.student.id): paper
            for paper in manifest.papers
            if paper.cover.role != "student"
        }
        # A key that was corrected keeps its code, and then the corrected paper must win.
        by_code = {_paper_key(p.cover.code): p for p in (*manifest.superseded, *manifest.papers)}
        self._papers = by_code | self._shared
        self._spellings: dict[str, str] = {}
        columns = list(zip(*(each.ids for each in submissions), strict=True))
        known = [sum(bool(self._directory.find(cell)) for cell in column) for column in columns]
        self._id_column = known.index(max(known)) if known else None

    def id_of(self, submission: Submission) -> str:
        if self._id_column is None:
            return next(filter(None, submission.accounts), "")
        return submission.ids[self._id_column]

    def seat(self, submission: Submission) -> Seat:
        typed = self.id_of(submission)
        named = self._papers.get(_paper_key(submission.paper)) if submission.paper else None
        if submission.paper and named is None:
            raise _UnseatedError(f"no paper is called '{submission.paper[:40]}'")
        candidates = filter(None, (typed, *submission.accounts))
        if enrolled := next(filter(None, map(self._directory.find, candidates)), None):
            own = self._own[enrolled]
            return Seat(own.cover.student, named or own, submission.answers)
        paper = named or self._shared.get(_paper_key(typed)) or self._only_version(typed)
        cover = paper.cover
        if cover.role == "student" and not cover.dropped:
            raise _UnseatedError(f"not on the roster; that paper is {cover.student.id}'s")
        if not typed and cover.role != "spare":
            raise _UnseatedError("no id")
        typed = self._spellings.setdefault(loose_id(typed), typed) if typed else cover.student.id
        return Seat(Student(typed, submission.name or None), paper, submission.answers)

    def _only_version(self, typed: str) -> StoredPaper:
        current = [paper for paper in self._versions if not paper.cover.dropped]
        if len(current) == 1:
            return current[0]
        if current:
            raise _UnseatedError("no version; give its letter in a column `paper`")
        hint = "not on the roster; for a spare, give its code in a column `paper`"
        raise _UnseatedError(hint if typed else "no id")


def _paper_key(typed: str) -> str:
    return re.sub(r"^(paper|version|set) |[\s-]", "", tidied(typed))
