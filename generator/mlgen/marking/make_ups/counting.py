"""Counting the marks of an assignment's make-ups as its own."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, get_args

import msgspec
from msgspec.structs import replace

from mlgen.assignment.make_ups import make_ups_in
from mlgen.assignment.recipes import recipe_of
from mlgen.marking.decisions import EVERYONE
from mlgen.marking.issued_papers import IssuedPapers
from mlgen.marking.record import MarkingRecord, SittingRule, read_record
from mlgen.model.manifest import Manifest
from mlgen.model.marks import ClassMarks, Status, StudentMarks
from mlgen.model.outcome import Outcome
from mlgen.model.paper import Student
from mlgen.roster.directory import Directory
from mlgen.support.errors import MlgenError


@dataclass(frozen=True)
class MakeUp:
    folder: Path
    manifest: Manifest
    record: MarkingRecord

    @property
    def digest(self) -> str:
        """Of all that the original's marks take from it."""
        ids = [each.id for each in IssuedPapers(self.manifest).enrolled]
        record = self.record
        held = record.own_outcomes, record.marks, record.absent, record.unclaimed
        return recipe_of(msgspec.json.encode([ids, *held]))


class _Work(NamedTuple):
    outcome: Outcome
    # None for a make-up that is still to sit or to mark.
    marks: StudentMarks | None

    @property
    def share(self) -> float:
        return (self.outcome.points or 0) / (self.outcome.max_points or 1)


def read_make_ups(folder: Path, manifest: Manifest) -> dict[str, MakeUp]:
    return {
        name: MakeUp(folder / name, each, read_record(folder / name, each))
        for name, each in make_ups_in(folder, manifest.header).items()
    }


def refuse_lost_make_ups(folder: Path, record: MarkingRecord, found: Mapping[str, MakeUp]) -> None:
    for each in record.outcomes:
        if each.sitting and each.sitting not in found:
            raise MlgenError(
                f"{folder / each.sitting} is gone, and it had the mark of {each.student.id}. Put "
                "it back. To go on without its marks, run mlgen grade with --trust."
            )


def sitting_rules(typed: Sequence[str], known: Sequence[Student]) -> dict[str, SittingRule]:
    """From `higher` or `ID=higher`, by id."""
    rules, directory = {}, Directory(known)
    for text in typed:
        who, _, word = (each.strip() for each in text.rpartition("="))
        rule = next((each for each in get_args(SittingRule) if each == word.lower()), None)
        if not rule:
            raise MlgenError(
                f"--sat-twice takes earlier, later or higher, or ID=later for one student, and "
                f"not '{text[:60]}'."
            )
        student = directory.students.get(who) or directory.find(who)
        if who and known and not student:
            raise MlgenError(f"--sat-twice: '{who[:60]}' is not the id of one student here.")
        rules[student.id if student else who or EVERYONE] = rule
    return rules


def with_make_ups(
    marks: ClassMarks,
    outcomes: Sequence[Outcome],
    make_ups: Mapping[str, MakeUp],
    rules: Mapping[str, SittingRule],
    known: Sequence[Student],
) -> tuple[ClassMarks, list[Outcome]]:
    """The original's marks and outcomes, with each student's from the sitting that counts."""
    directory = Directory([*(each.student for each in outcomes), *known])
    students = {each.id: each for each in marks.students}
    results = {each.student.id: each for each in outcomes}
    works: defaultdict[str, list[_Work]] = defaultdict(list)
    for name, make_up in make_ups.items():
        for work in _works(name, make_up):
            was = work.outcome.student
            now = directory.students.get(was.id) or directory.find(was.id) or was
            works[now.id].append(work._replace(outcome=replace(work.outcome, student=now)))
    waiting, sat_twice = list[str](), list[str]()
    for name, later in works.items():
        own = students.get(name)
        has_sat = own and (own.handed_in or own.doubts) and own.status != "excused"
        first = [_Work(results[name], own)] if has_sat else []
        ids = (name, *later[0].outcome.student.former_ids, EVERYONE)
        counted = _counted([*first, *later], next((rules[x] for x in ids if x in rules), None))
        if counted and counted.marks:
            results[name], student = counted.outcome, counted.outcome.student
            students[name] = replace(
                counted.marks, id=name, name=student.name, sitting=counted.outcome.sitting
            )
            continue
        status: Status = "make-up" if counted else "to review"
        (waiting if counted else sat_twice).append(name)
        results[name] = replace(later[-1].outcome, status=status, points=None, feedback="")
        if own and first:
            students[name] = replace(own, status=status)
        else:
            students.pop(name, None)
    folded = replace(
        marks,
        students=list(students.values()),
        missing=[each for each in marks.missing if each not in works],
        awaiting_make_up=waiting,
        sat_twice=sat_twice,
    )
    return folded, list(results.values())


def _works(name: str, make_up: MakeUp) -> Iterator[_Work]:
    """Nothing for a student who has missed it too."""
    record, issued = make_up.record, IssuedPapers(make_up.manifest)
    marks = {each.id: each for each in record.marks if _has_result(each)}
    for each in record.own_outcomes:
        if own := marks.get(each.student.id):
            feedback = each.feedback and f"{name}/{each.feedback}"
            outcome = replace(each, feedback=feedback, sitting=name)
            yield _Work(outcome, own if each.status in ("marked", "excused") else None)
    worth, marked = issued.layout(next(issued.manifest.current())).worth, {*marks, *record.absent}
    for student in issued.enrolled:
        if marked.isdisjoint((student.id, *student.former_ids)):
            yield _Work(Outcome(student, "make-up", None, worth), None)


def _has_result(marks: StudentMarks) -> bool:
    return marks.handed_in or marks.status != "missing"


def _counted(works: Sequence[_Work], rule: SittingRule | None) -> _Work | None:
    """One that is not final stands for a wait. None if a person must say which counts."""
    if len(works) == 1 or rule == "earlier":
        return works[0]
    if rule == "later":
        return works[-1]
    if unfinished := [x for x in works if not x.marks or x.outcome.status != "marked"]:
        return unfinished[0]
    return max(works, key=lambda each: each.share) if rule else None
