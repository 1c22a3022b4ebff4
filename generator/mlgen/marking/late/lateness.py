"""Which of one student's submissions count, how late they are, and what a person must settle."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

from mlgen.marking.decisions import RowDecision
from mlgen.marking.issued_papers import IssuedPapers
from mlgen.marking.late.handing import ALL_ON_TIME, Handing, why_unclear
from mlgen.marking.late.schedule import Deadlines, is_after
from mlgen.marking.matching.claims import Claim
from mlgen.marking.matching.merging import merged
from mlgen.marking.matching.sittings import Sitting
from mlgen.model.late_policy import LatePolicy
from mlgen.model.manifest import StoredPaper
from mlgen.model.marks import Doubt

_QUESTIONS = ("time", "key", "lower", "joined")


class Lateness(NamedTuple):
    is_past_cutoff: bool = False
    days: int = 0

    def share(self, policy: LatePolicy) -> float:
        return 1 if self.is_past_cutoff else min(1, round(self.days * policy.per_day, 9))


class Stage(NamedTuple):
    """The student's work as it stood at some lateness."""

    lateness: Lateness
    paper: StoredPaper
    answers: dict[str, str]

    @property
    def filled(self) -> dict[str, str]:
        return {column: text for column, text in self.answers.items() if text}


class LateWork:
    """`stages` ends with the work that counts. Unclear times are read in the student's favour."""

    def __init__(
        self,
        sitting: Sitting,
        deadlines: Deadlines,
        decisions: Mapping[str, RowDecision],
        issued: IssuedPapers,
        first_read: Mapping[str, datetime],
        on_time: Collection[str],
    ) -> None:
        self.sitting, self.terms = sitting, deadlines.terms(sitting.student)
        self._deadlines, self._decisions, self._issued = deadlines, decisions, issued
        self._whole = Stage(Lateness(), sitting.paper, sitting.answers)
        every = self._handings(first_read, on_time)
        self.ignored = [each for each in every if self._is_ignored(each)]
        self.handings = [each for each in every if each not in self.ignored]
        self._best = self._latenesses(is_worst=False)
        self.stages = self._stages(self._best)
        self.lateness = self.stages[-1].lateness
        # Those after the cut-off that would have changed the answers.
        is_cut = self.stages[-1].filled != self._stage(self.handings).filled
        self.uncounted = [
            each for each in self.handings if self._best[each].is_past_cutoff
        ] * is_cut

    def doubt_unclear_times(self) -> None:
        rules = self._deadlines.rules
        if not rules.penalises:
            return
        worst = self._latenesses(is_worst=True)
        one, other = self.stages[-1], self._stages(worst)[-1]
        if (one.filled, one.lateness.share(rules)) == (other.filled, other.lateness.share(rules)):
            return
        for each in self.handings:
            if self._best[each] != worst[each] and (why := why_unclear(each)):
                self._doubt(each, "time", why)

    def doubt_after_key(self, sent: datetime) -> None:
        counted = [each for each in self.handings if self._best[each] <= self.lateness]
        after = [
            each
            for each in counted
            if each.claim
            and (each.first_read or sent) > sent
            and not each.is_vouched_for
            and (each.claim.is_newer_than_time or (self._latest(each) or sent) > sent)
        ]
        before = [each for each in counted if each not in after]
        if not after or self.lateness.is_past_cutoff:
            return
        if not before or self._stage(before).filled != self.stages[-1].filled:
            when = f"{sent.astimezone(self._deadlines.shown_zone):%Y-%m-%d %H:%M %Z}"
            for each in after:
                why = f"it has new answers, and their key or feedback went out at {when}"
                why += ". Type ok to count it, or ignore"
                self._doubt(each, "key", why if each.time else f"{why}. {ALL_ON_TIME}")

    def doubt_later_than(self, lateness: Lateness, question: str, reason: str) -> None:
        for each in self.handings:
            if lateness < self._best[each] and each not in self.uncounted:
                self._doubt(each, question, reason)

    def _latest(self, handing: Handing) -> datetime | None:
        """It came before it was read, and before whatever its sender replaced it with."""
        read = handing.first_read
        if handing.span or not (read and handing.sender.key):
            return handing.span.last if handing.span else read
        own = (each for each in self.handings if each.sender.key == handing.sender.key)
        return min([read, *(x.span.last for x in own if x.span and (x.first_read or read) > read)])

    def _handings(
        self, first_read: Mapping[str, datetime], on_time: Collection[str]
    ) -> list[Handing]:
        """The instructor's own word on when the work came stands for all of it."""
        deadlines, stated, found = self._deadlines, self.terms.handed_in, []
        claims: Sequence[Claim | None] = self.sitting.claims
        for claim in claims or [None] * bool(stated):
            sent = claim.submission if claim and not stated else None
            place, time = (stated.place, stated.handed_in) if stated else ("", "")
            place, time = (sent.place, sent.time or "") if sent else (place, time)
            shown = sent.day_first if sent else None
            day_first = deadlines.rules.day_first if shown is None else shown
            is_late = bool(sent and sent.is_late)
            key = claim.received.key if claim else ""
            known = first_read.get(key), key in on_time and not (time or is_late)
            found.append(Handing(claim, place, time, deadlines.zone, day_first, is_late, *known))
        return found

    def _latenesses(self, is_worst: bool) -> dict[Handing, Lateness]:
        """One with no time cannot vouch for others, so it is as late as the earliest of them."""
        cutoff, found = self.terms.cutoff, {}

        def at(time: datetime | None) -> Lateness:
            if time is None:
                return Lateness(bool(cutoff), 10_000)
            return Lateness(bool(cutoff and is_after(time, cutoff)), self.terms.days_late(time))

        for each in self.handings if self.terms.on_time_until else ():
            if each.span:
                found[each] = at(each.span.last if is_worst else each.span.first)
            elif each.time or each.is_said_late:
                found[each] = at(None) if is_worst else Lateness()
            elif each.may_be_late and is_worst:
                found[each] = at(self._latest(each))
            elif each.claim and each.claim.submission.file and each.sender.key:
                found[each] = Lateness()
        least = min((late for each, late in found.items() if each.time), default=Lateness())
        return {each: found.get(each, least) for each in self.handings}

    def _stages(self, late: Mapping[Handing, Lateness]) -> list[Stage]:
        """They end where the answers first stood as they do in the end."""
        levels = sorted(set(late.values())) or [Lateness()]
        if levels[0].is_past_cutoff:
            return [self._stage(self.handings, levels[0])]
        stages = [
            self._stage([each for each in late if late[each] <= level], level)
            for level in levels
            if not level.is_past_cutoff
        ]
        return stages[: [each.filled for each in stages].index(stages[-1].filled) + 1]

    def _stage(self, handings: Sequence[Handing], lateness: Lateness | None = None) -> Stage:
        claims, stage = [each.claim for each in handings if each.claim], self._whole
        if len(claims) < len(self.sitting.claims):
            paper, answers = merged(claims, self._issued) if claims else (stage.paper, {})
            stage = stage._replace(paper=paper, answers=answers)
        return stage._replace(lateness=lateness or Lateness())

    def _key(self, handing: Handing, question: str) -> str:
        """An ok answers one question, about one time."""
        about = sha256(f"{self.sitting.student.id} {handing.time}".encode()).hexdigest()[:8]
        return f"{handing.claim.received.key if handing.claim else 'paper'}-{question}-{about}"

    def _is_ignored(self, handing: Handing) -> bool:
        found = (self._decisions.get(self._key(handing, question)) for question in _QUESTIONS)
        return any(each and each.is_ignored for each in found)

    def _doubt(self, handing: Handing, question: str, reason: str) -> None:
        key, student = self._key(handing, question), self.sitting.student
        if key not in self._decisions:
            row = handing.claim.submission.row if handing.claim else 0
            about = student.id, student.name or "", reason, student.id
            self.sitting.doubts.append(Doubt(key, handing.place, row, *about))
