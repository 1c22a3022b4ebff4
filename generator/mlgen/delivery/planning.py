"""Who is to get what, and who gets nothing and why."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from mlgen.assignment import deliveries
from mlgen.assignment.deliveries import Attempt, DeliveryRecord, Kind
from mlgen.assignment.recipes import content_digest
from mlgen.assignment.transaction import digest_of
from mlgen.delivery.contents import Content, Contents
from mlgen.delivery.options import SendOptions
from mlgen.delivery.release import Release, held_for_make_ups
from mlgen.delivery.routes import Delivery, HeldError, NetworkRoute, Route
from mlgen.delivery.wording import Wording
from mlgen.marking import record as marking_record
from mlgen.marking.outcomes import DECISION_FILES, read_outcomes
from mlgen.model.manifest import FILE_NAME, Manifest
from mlgen.model.marks import some
from mlgen.model.outcome import Outcome
from mlgen.model.paper import Student
from mlgen.roster.directory import Directory
from mlgen.roster.ids import label
from mlgen.support.errors import MlgenError, shell_word

_NOT_FINAL = {
    "to review": "their work is in review",
    "to mark": "their work is still to be marked by hand",
    "missing": "they have handed nothing in",
    "make-up": "their make-up is not yet sat and marked",
}


@dataclass
class SendPlan:
    folder: Path
    route: Route
    kinds: tuple[Kind, ...]
    deliveries: list[Delivery] = field(default_factory=list)
    # Those who have it all already, and those whose email may or may not have gone.
    unchanged: list[Student] = field(default_factory=list)
    in_doubt: list[Student] = field(default_factory=list)
    # By the reason.
    held: dict[str, list[Student]] = field(default_factory=lambda: defaultdict(list))
    unmatched: dict[str, list[Student]] = field(default_factory=lambda: defaultdict(list))
    # Those of whose feedback and mark only one is held, by which that is and the reason.
    partly_held: dict[tuple[Kind, str], list[Student]] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    # Of the folder when the plan was made.
    state: str = ""


def folder_state(folder: Path) -> str:
    names = (FILE_NAME, marking_record.FILE_NAME, deliveries.FILE_NAME, *DECISION_FILES)
    return content_digest([digest_of(folder / name) for name in names])


class Planner:
    """Use it while the folder is locked. All that it writes is what became of earlier attempts."""

    def __init__(self, folder: Path, manifest: Manifest, options: SendOptions) -> None:
        self._folder, self._manifest, self._options = folder, manifest, options
        self._record = DeliveryRecord(folder)
        self._wording = Wording(folder, manifest, options.message)
        self._contents = Contents(folder, manifest)
        self._students = self._contents.issued.enrolled
        if not self._students:
            raise MlgenError(f"{folder} has no students. Build it again with --roster FILE.")
        self._again, self._arrived = map(self._ids, (options.again, options.arrived))
        self._outcomes: dict[str, Outcome] = {}
        self._notices: list[str] = []
        self._kinds = self._chosen_kinds()
        self._earlier: defaultdict[str, list[Attempt]] = defaultdict(list)

    def plan(self, route: Route) -> SendPlan:
        plan = SendPlan(self._folder, route, self._kinds)
        found = route.find(self._students, self._kinds)
        self._settle(route)
        waiting = {}
        if self._kinds != ("papers",) and not self._options.before_deadline:
            dues = {student: route.due(to) for student, to in found.destinations.items()}
            waiting = Release(self._folder, self._manifest, dues).held(self._kinds)
            waiting |= held_for_make_ups(self._folder, self._outcomes.values(), self._kinds)
        for student in self._students:
            if student.id in found.unmatched:
                plan.unmatched[found.unmatched[student.id]].append(student)
            elif student.id in waiting:
                plan.held[waiting[student.id]].append(student)
            else:
                self._add(plan, Delivery(student, found.destinations[student.id]))
        plan.notices = [*self._notices, *self._remarks(plan), *route.notices]
        plan.state = folder_state(self._folder)
        return plan

    def _ids(self, typed: Sequence[str]) -> set[str]:
        directory = Directory(self._students)
        found = {each: directory.students.get(each) or directory.find(each) for each in typed}
        if unknown := [each for each, student in found.items() if not student]:
            raise MlgenError(f"Nobody on the roster has the id '{unknown[0]}'.")
        return {student.id for student in found.values() if student}

    def _chosen_kinds(self) -> tuple[Kind, ...]:
        what = self._options.what
        if what in ("papers", "keys"):
            return (what,)
        outcomes = read_outcomes(self._folder, self._manifest)
        if not outcomes and what:
            raise MlgenError(f"Mark it first. Run: mlgen grade {shell_word(self._folder)}")
        if outcomes and self._manifest.header.make_up_of:
            raise MlgenError(
                "A make-up's feedback and marks go out with the original's, which knows the "
                f"sitting that counts. Send {shell_word(self._folder.resolve().parent)}, or add "
                "--what papers or --what keys."
            )
        if not what:
            chosen = "is marked, so feedback goes" if outcomes else "is not marked, so papers go"
            self._notices.append(f"{self._folder} {chosen}. For anything else, use --what.")
        if not outcomes:
            return ("papers",)
        self._outcomes = {each.student.id: each for each in outcomes.enrolled}
        if others := [label(each.student) for each in outcomes.others]:
            self._notices.append(f"Not on the roster, so they get nothing: {some(others)}.")
        if outcomes.unclaimed:
            self._notices.append(f"Submissions in review that are nobody's: {outcomes.unclaimed}.")
        if what == "marks":
            return ("marks",)
        return ("feedback", "marks") if self._options.marks else ("feedback",)

    def _settle(self, route: Route) -> None:
        said = {i for s in self._students if s.id in self._arrived for i in (s.id, *s.former_ids)}
        for each in self._record.attempts:
            is_open = each.state == "started" and each.route == route.name
            if is_open and isinstance(route, NetworkRoute):
                has_arrived = each.student in said or route.has_arrived(each)
                if has_arrived is not None:
                    self._record.add(replace(each, state="sent" if has_arrived else "failed"))
        for each in self._record.attempts:
            self._earlier[each.student].append(each)

    def _attempts(self, student: Student, kind: Kind) -> list[Attempt]:
        """A former id may be somebody else's now, so the caller also checks the destination."""
        ids = (*student.former_ids, student.id)
        return [each for one in ids for each in self._earlier[one] if kind in each.contents]

    def _add(self, plan: SendPlan, delivery: Delivery) -> None:
        student, route = delivery.student, plan.route
        reasons, states, is_replacement = {}, set(), False
        for kind in self._kinds:
            try:
                content = self._content(kind, delivery, route)
            except HeldError as why:
                reasons[kind] = str(why)
                continue
            place = route.name, delivery.destination
            earlier = [
                a for a in self._attempts(student, kind) if (a.route, a.destination) == place
            ]
            is_same = bool(earlier) and earlier[-1].contents[kind] == content.digest
            if is_same and isinstance(route, NetworkRoute) and student.id not in self._again:
                states.add(earlier[-1].state)
                continue
            is_replacement |= bool(earlier) and not is_same
            delivery.contents[kind] = content.digest
            delivery.files += content.files
            delivery.version = content.version
        if len(reasons) == len(self._kinds):
            plan.held[", and ".join(dict.fromkeys(reasons.values()))].append(student)
            return
        for each in reasons.items():
            plan.partly_held.setdefault(each, []).append(student)
        if "marks" not in delivery.contents:
            delivery.mark = None
        if delivery.contents:
            paper, outcome = self._contents.stored(student), self._outcomes.get(student.id)
            self._wording.add_to(delivery, paper, outcome, is_replacement, route.signature)
            plan.deliveries.append(delivery)
        elif states:
            (plan.in_doubt if "started" in states else plan.unchanged).append(student)

    def _content(self, kind: Kind, delivery: Delivery, route: Route) -> Content:
        student = delivery.student
        if kind == "papers":
            return self._contents.paper(student)
        if kind == "keys":
            return self._contents.key(student, self._attempts(student, "papers"))
        outcome = self._outcomes[student.id]
        if why := route.why_outdated(delivery.destination, outcome):
            raise HeldError(why)
        is_final = outcome.status in ("marked", "excused")
        if not is_final and (kind == "feedback" or outcome.points is None):
            raise HeldError(_NOT_FINAL[outcome.status])
        if kind == "feedback":
            if outcome.status == "excused":
                raise HeldError("they are excused")
            return self._contents.feedback(outcome)
        if not outcome.max_points and outcome.status != "excused":
            raise HeldError("every part is void for them, so they have no mark")
        delivery.mark = route.mark(delivery.destination, outcome)
        return Content([], content_digest([delivery.mark.text, delivery.mark.settles_lateness]))

    def _remarks(self, plan: SendPlan) -> Iterator[str]:
        if edited := list(self._contents.edited):
            yield f"Changed since mlgen made them, and taken as they are now: {some(edited)}."
        if self._kinds == ("papers",):
            if any(each.version for each in plan.deliveries):
                yield "Each student is allotted a version at random, and keeps it."
            return
        if absent := [label(o.student) for o in self._outcomes.values() if o.status == "make-up"]:
            yield f"The make-up of {some(absent)} has the exercises that this feedback works."
        lacking = [label(each) for each in self._students if not self._attempts(each, "papers")]
        if 0 < len(lacking) < len(self._students):
            yield f"Never sent a paper, which --what papers would do: {some(lacking)}."
