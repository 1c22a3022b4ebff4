"""Bringing an assignment's papers up to date with its class and slots, keeping what was issued."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec.structs import asdict, replace

from mlgen.core.draws import stream_seed
from mlgen.issue.orders import Made, Order, SlotOrder, carry_out, unpacked
from mlgen.manifest import Header, Manifest, StoredPaper
from mlgen.papers import Cover, Fingerprint, Role, Slot, Student
from mlgen.roster.recognition import with_earlier_selves
from mlgen.workers import Crew

# No I, L, O or U, which are misread, and no digits alone, which spreadsheets alter.
_CODE_LETTERS = "ABCDFGHJKMNPQRSTVWXYZ"
_CODE_CHARACTERS = _CODE_LETTERS + "23456789"
_CODE_LENGTH = 5

Taker = tuple[Role, Student]


@dataclass
class Changes:
    """Ids, by what happened to their paper."""

    new: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    renamed: list[str] = field(default_factory=list)
    id_changed: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    returned: list[str] = field(default_factory=list)


class _Exercises(msgspec.Struct):
    exercises: list[msgspec.Raw]


class Issuer:
    def __init__(
        self,
        header: Header,
        earlier: Manifest | None,
        avoid: Iterable[Cover],
        allow_repeats: bool,
        own_banks: Sequence[Path],
    ) -> None:
        self._own_banks = own_banks
        self._header = header
        self._papers = (
            {_key(each.cover.role, each.cover.student): each for each in earlier.papers}
            if earlier
            else {}
        )
        self._superseded = list(earlier.superseded) if earlier else []
        self._covers = earlier.every_cover() if earlier else []
        self._codes = {cover.code for cover in self._covers}
        self._avoid = list(avoid)
        self._allow_repeats = allow_repeats
        self.changes = Changes()

    def issue(self, takers: Sequence[Taker], crew: Crew) -> Manifest:
        """Takers are served in order of id, so that the roster's order does not matter."""
        takers = self._recognised(takers)
        wanted = {_key(*taker): taker for taker in sorted(takers, key=lambda each: _order(*each))}
        made: dict[tuple[int, str], Made] = {}
        languages = {key: self._language(student) for key, (_, student) in wanted.items()}
        for results in crew.map(carry_out, self._orders(languages), "Drawing"):
            made.update(results)
        papers = [self._paper(key, *taker, made) for key, taker in wanted.items()]
        for key, paper in self._papers.items():
            if key not in wanted:
                self.changes.dropped += [] if paper.cover.dropped else [paper.cover.student.id]
                papers.append(_with_cover(paper, replace(paper.cover, dropped=True)))
        return Manifest(self._header, papers, self._superseded)

    def _recognised(self, takers: Sequence[Taker]) -> list[Taker]:
        """Files each student's papers under the id that the student has now."""
        covers = [each.cover for each in self._papers.values() if each.cover.role == "student"]
        pairs = with_earlier_selves(
            [student for role, student in takers if role == "student"],
            [cover.student for cover in covers if not cover.dropped],
            [cover.student for cover in covers if cover.dropped],
        )
        now = {_key("student", before): student for student, before in pairs if before}
        self._papers = {
            _key("student", now[key]) if key in now else key: paper
            for key, paper in self._papers.items()
        }
        for at, paper in enumerate(self._superseded):
            if student := now.get(_key(paper.cover.role, paper.cover.student)):
                self._superseded[at] = _with_student(paper, student)
        students: list[Taker] = [("student", student) for student, _ in pairs]
        return students + [taker for taker in takers if taker[0] != "student"]

    def _language(self, student: Student) -> str:
        return student.language or self._header.design.language

    def _orders(self, languages: dict[str, str]) -> list[Order]:
        """`languages` has every paper that is wanted, in order."""
        header, avoid = self._header, self._givens_to_avoid()
        stream = header.stream
        orders = {
            slot.family: Order(
                slot.family,
                stream,
                self._allow_repeats,
                avoid[slot.family],
                self._own_banks,
                languages,
            )
            for slot in header.slots
        }
        for number, slot in enumerate(header.slots, 1):
            orders[slot.family].slots.append(self._slot_order(number, slot, orders[slot.family]))
        return [
            each for each in orders.values() if any(s.to_deal or s.to_rework for s in each.slots)
        ]

    def _givens_to_avoid(self) -> defaultdict[str, set[str]]:
        """Those of other assignments, and of this one's exercises that have been redrawn."""
        live = {slot.draw for slot in self._header.slots}
        avoid: defaultdict[str, set[str]] = defaultdict(set)
        for covers, is_own in ((self._avoid, False), (self._covers, True)):
            for slot, (givens, _) in (pair for cover in covers for pair in cover.contents()):
                if not (is_own and slot.draw in live):
                    avoid[slot.family].add(givens)
        return avoid

    def _slot_order(self, number: int, slot: Slot, order: Order) -> SlotOrder:
        each, needed = SlotOrder(number, slot), set(order.languages)
        for key, paper in self._papers.items():
            place = _place(paper.cover, slot)
            if place is None:
                continue
            before, fingerprint = paper.cover.slots[place], paper.cover.fingerprints[place]
            order.held[key].update(fingerprint)
            if key in needed and (
                before.tailoring != slot.tailoring or paper.cover.language != order.languages[key]
            ):
                each.to_rework[key] = before, (bytes(_exercises(paper)[place]), fingerprint)
            else:
                each.issued.append(fingerprint)
            if each.model is None and before.tailoring == slot.tailoring:
                each.model = bytes(_exercises(paper)[place])
            needed.discard(key)
        each.to_deal = [key for key in order.languages if key in needed]
        return each

    def _paper(
        self, key: str, role: Role, student: Student, made: dict[tuple[int, str], Made]
    ) -> StoredPaper:
        slots, before = self._header.slots, self._papers.get(key)
        language = self._language(student)
        has_new_id = before is not None and _key(role, before.cover.student) != key
        self.changes.id_changed += [student.id] if has_new_id else []
        if before and (before.cover.slots, before.cover.language) == (slots, language):
            if before.cover.dropped:
                self.changes.returned.append(student.id)
            elif before.cover.student.name != student.name:
                self.changes.renamed.append(student.id)
            elif not has_new_id:
                self.changes.kept.append(student.id)
            return _with_cover(before, replace(before.cover, student=student, dropped=False))
        held = {}
        if before:
            self._superseded.append(_with_student(before, student))
            pairs = zip(before.cover.contents(), _exercises(before), strict=True)
            held = {slot.draw: (bytes(content), mark) for (slot, mark), content in pairs}
        (self.changes.updated if before else self.changes.new).append(student.id)
        contents = [
            unpacked(made.pop((n, key))) if (n, key) in made else held[slot.draw]
            for n, slot in enumerate(slots, 1)
        ]
        fingerprints = [fingerprint for _, fingerprint in contents]
        code = self._new_code(key, fingerprints)
        cover = Cover(student, code, slots, role, False, fingerprints, language)
        return _stored(cover, [msgspec.Raw(content) for content, _ in contents])

    def _new_code(self, key: str, fingerprints: list[Fingerprint]) -> str:
        code = ""
        while not code or code in self._codes:
            number = stream_seed(key, code, *(givens for givens, _ in fingerprints))
            code = ""
            for characters in (_CODE_LETTERS, *[_CODE_CHARACTERS] * (_CODE_LENGTH - 1)):
                number, index = divmod(number, len(characters))
                code += characters[index]
        self._codes.add(code)
        return code


def _key(role: Role, student: Student) -> str:
    # As in a roster, ids that differ only in case are one student.
    return f"{role}:{student.id.casefold() if role == 'student' else student.id}"


def _order(role: Role, student: Student) -> tuple[bool, int, str]:
    counts = role == "spare" or student.id.isdigit()
    return role == "spare", len(student.id) if counts else 0, student.id


def _place(cover: Cover, slot: Slot) -> int | None:
    return next((index for index, each in enumerate(cover.slots) if each.draw == slot.draw), None)


def _exercises(paper: StoredPaper) -> list[msgspec.Raw]:
    return paper.read_as(_Exercises).exercises


def _with_cover(paper: StoredPaper, cover: Cover) -> StoredPaper:
    return paper if cover == paper.cover else _stored(cover, _exercises(paper))


def _with_student(paper: StoredPaper, student: Student) -> StoredPaper:
    return _with_cover(paper, replace(paper.cover, student=student))


def _stored(cover: Cover, exercises: list[msgspec.Raw]) -> StoredPaper:
    return StoredPaper.of({**asdict(cover), "exercises": exercises})
