"""Bringing an assignment's papers up to date with its class and slots, keeping what was issued."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count

import msgspec
from msgspec.structs import asdict, replace

from mlgen.families.bank import Bank
from mlgen.generation.family_jobs import FamilyJob, Packed, SlotJob, generate_exercises, unpacked
from mlgen.generation.shuffling import order_of
from mlgen.generation.used_numbers import FindUsed, paper_key
from mlgen.model.build_result import Changes
from mlgen.model.manifest import Manifest, ManifestHeader, StoredPaper
from mlgen.model.paper import Fingerprint, PaperHeader, Role, Slot, Student, shuffled_slots
from mlgen.questions.registry import kind_of
from mlgen.questions.views import as_seen
from mlgen.roster.id_changes import with_earlier_selves
from mlgen.solver.draws import stream_seed
from mlgen.support.workers import WorkerPool

# No I, L, O or U, which are misread, and no digits alone, which spreadsheets alter.
_CODE_LETTERS = "ABCDFGHJKMNPQRSTVWXYZ"
_CODE_CHARACTERS = _CODE_LETTERS + "23456789"
_CODE_LENGTH = 5

Recipient = tuple[Role, Student]


class _Exercises(msgspec.Struct):
    exercises: list[msgspec.Raw]


class PaperGenerator:
    """`sittings` are the assignment's original and make-ups, whose papers count as issued too."""

    def __init__(
        self,
        header: ManifestHeader,
        earlier: Manifest | None,
        allow_repeats: bool,
        bank: Bank,
        sittings: Sequence[Manifest] = (),
        find_used: FindUsed = lambda _: {},
    ) -> None:
        earlier = earlier or Manifest(header, [])
        self._header, self._allow_repeats, self._bank = header, allow_repeats, bank
        self._papers = {_key(p.header.role, p.header.student): p for p in earlier.papers}
        self._superseded = list(earlier.superseded)
        self._headers = earlier.paper_headers()
        self._sat = [paper for each in sittings for paper in (*each.papers, *each.superseded)]
        self._codes = {each.code for each in (*self._headers, *(p.header for p in self._sat))}
        self._find_used = find_used
        self.notices: list[str] = []
        self.changes = Changes()

    def issue(
        self,
        recipients: Sequence[Recipient],
        workers: WorkerPool,
        after_drawing: Callable[[], object] | None = None,
    ) -> Manifest:
        """Recipients are served in order of id, so that the roster's order does not matter.

        The workers do `after_drawing` while new papers are put together.
        """
        recipients = self._recognised(recipients)
        wanted = {_key(*each): each for each in sorted(recipients, key=lambda each: _order(*each))}
        made: dict[tuple[int, str], Packed] = {}
        languages = {key: self._language(student) for key, (_, student) in wanted.items()}
        jobs = self._jobs(languages, [k for k, (role, _) in wanted.items() if role == "version"])
        for results in workers.map(generate_exercises, jobs, "Drawing"):
            made.update(results)
        if made and after_drawing:
            workers.prepare(after_drawing)
        self.notices += [notice for job in jobs for notice in _reuse_notices(job, made)]
        papers = [self._paper(key, *recipient, made) for key, recipient in wanted.items()]
        for key, paper in self._papers.items():
            if key not in wanted:
                self.changes.dropped += [] if paper.header.dropped else [paper.header.student.id]
                papers.append(_with_header(paper, replace(paper.header, dropped=True)))
        return Manifest(self._header, papers, self._superseded)

    def _recognised(self, recipients: Sequence[Recipient]) -> list[Recipient]:
        """Files each student's papers under the id that the student has now."""
        headers = [each.header for each in self._papers.values() if each.header.role == "student"]
        pairs = with_earlier_selves(
            [student for role, student in recipients if role == "student"],
            [header.student for header in headers if not header.dropped],
            [header.student for header in headers if header.dropped],
        )
        now = {_key("student", before): student for student, before in pairs if before}
        self._papers = {
            _key("student", now[key]) if key in now else key: paper
            for key, paper in self._papers.items()
        }
        for at, paper in enumerate(self._superseded):
            if student := now.get(_key(paper.header.role, paper.header.student)):
                self._superseded[at] = _with_student(paper, student)
        students: list[Recipient] = [("student", student) for student, _ in pairs]
        return students + [recipient for recipient in recipients if recipient[0] != "student"]

    def _language(self, student: Student) -> str:
        return student.language or self._header.design.language

    def _jobs(self, languages: dict[str, str], versions: list[str]) -> list[FamilyJob]:
        """`languages` has every paper that is wanted, in order."""
        stream, avoid = self._header.stream, self._givens_to_avoid()
        usual = self._header.design.language
        jobs: dict[str, FamilyJob] = {}
        for number, slot in enumerate(self._header.slots, 1):
            new = FamilyJob(
                stream, self._allow_repeats, avoid[slot.family], self._bank, languages, usual
            )
            job = jobs.setdefault(slot.family, new)
            job.versions = versions
            job.slots.append(self._slot_job(number, slot, job))
        drawn = [each.slot for job in jobs.values() for each in job.slots if each.to_draw]
        families = {slot.family for slot in drawn if kind_of(slot).has_numbers}
        for family, used in self._find_used(families).items() if families else ():
            jobs[family].elsewhere = used
        return [each for each in jobs.values() if any(s.to_draw or s.to_adjust for s in each.slots)]

    def _givens_to_avoid(self) -> defaultdict[str, set[str]]:
        """Those of other assignments, and of this one's exercises that have been redrawn."""
        live = {slot.draw for slot in self._header.slots}
        avoid: defaultdict[str, set[str]] = defaultdict(set)
        for family, givens in self._header.avoided_givens():
            avoid[family].add(givens)
        for header in self._headers:
            for slot, (givens, _) in header.contents():
                if slot.draw not in live:
                    avoid[slot.family].add(givens)
        return avoid

    def _slot_job(self, number: int, slot: Slot, job: FamilyJob) -> SlotJob:
        each, needed = SlotJob(number, slot), set(job.languages)
        for key, paper in self._papers.items():
            place = _place(paper.header, slot)
            if place is None:
                continue
            before, fingerprint = paper.header.slots[place], paper.header.fingerprints[place]
            job.held[key].update(fingerprint)
            if key in job.versions:
                each.on_versions[key] = bytes(_exercises(paper)[place])
            if key in needed and (
                before.adjustments != slot.adjustments
                or paper.header.language != job.languages[key]
            ):
                each.to_adjust[key] = before, (bytes(_exercises(paper)[place]), fingerprint)
            else:
                each.issued.append(fingerprint)
            if each.model is None and before.adjustments == slot.adjustments:
                each.model = bytes(_exercises(paper)[place])
            needed.discard(key)
        each.to_draw = [key for key in job.languages if key in needed]
        for paper in self._sat if each.to_draw else ():
            for place, (other, fingerprint) in enumerate(paper.header.contents()):
                each.issued += [fingerprint] * (other.family == slot.family)
                if each.model is None and other == slot:
                    each.model = bytes(_exercises(paper)[place])
        return each

    def _paper(
        self, key: str, role: Role, student: Student, made: dict[tuple[int, str], Packed]
    ) -> StoredPaper:
        order = order_of(self._header, student.id) if role == "version" else ()
        slots, before = shuffled_slots(self._header.slots, order), self._papers.get(key)
        language = self._language(student)
        has_new_id = before is not None and _key(role, before.header.student) != key
        self.changes.id_changed += [student.id] if has_new_id else []
        was = before and (before.header.slots, before.header.order, before.header.language)
        if before and was == (slots, order, language):
            self._note_kept(before, student, has_new_id)
            return _with_header(before, replace(before.header, student=student, dropped=False))
        held = {}
        if before:
            pairs = zip(before.header.contents(), _exercises(before), strict=True)
            held = {slot.draw: (bytes(content), mark) for (slot, mark), content in pairs}
        contents = [
            unpacked(made.pop((n, key))) if (n, key) in made else held[slot.draw]
            for n, slot in zip(order or count(1), slots, strict=False)
        ]
        fingerprints = [fingerprint for _, fingerprint in contents]
        header = PaperHeader(student, "", slots, role, False, fingerprints, language, order)
        exercises = [msgspec.Raw(content) for content, _ in contents]
        if before and _differs_only_in_key(before, header, exercises):
            self._note_kept(before, student, has_new_id)
            paper = _stored(replace(header, code=before.header.code), exercises)
            # Markers may have used the earlier key's letters.
            if before.rubric_texts() != paper.rubric_texts():
                self._superseded.append(_with_student(before, student))
            return paper
        self._superseded += [_with_student(before, student)] if before else []
        (self.changes.updated if before else self.changes.new).append(student.id)
        return _stored(replace(header, code=self._new_code(key, fingerprints)), exercises)

    def _note_kept(self, before: StoredPaper, student: Student, has_new_id: bool) -> None:
        if before.header.dropped:
            self.changes.returned.append(student.id)
        elif before.header.student.name != student.name:
            self.changes.renamed.append(student.id)
        elif not has_new_id:
            self.changes.kept.append(student.id)

    def _new_code(self, key: str, fingerprints: list[Fingerprint]) -> str:
        code = ""
        # Papers with no drawn numbers must still differ from another assignment's.
        drawn = [givens or "".join(self._header.stream) for givens, _ in fingerprints]
        while not code or code in self._codes:
            number = stream_seed(key, code, *drawn)
            code = ""
            for characters in (_CODE_LETTERS, *[_CODE_CHARACTERS] * (_CODE_LENGTH - 1)):
                number, index = divmod(number, len(characters))
                code += characters[index]
        self._codes.add(code)
        return code


def _differs_only_in_key(
    before: StoredPaper, header: PaperHeader, exercises: list[msgspec.Raw]
) -> bool:
    """Then the paper in the student's hands is still theirs, and is marked by the new key."""
    bare = [
        [replace(slot, edition="", add_edition="") for slot in each.slots]
        for each in (before.header, header)
    ]
    if bare[0] != bare[1] or before.header.language != header.language:
        return False
    old, new = before.read().exercises, _stored(header, exercises).read().exercises
    return [*map(as_seen, old)] == [*map(as_seen, new)]


def _reuse_notices(job: FamilyJob, made: dict[tuple[int, str], Packed]) -> Iterator[str]:
    for each in job.slots:
        drawn = {paper: made[each.number, paper][1][0] for paper in each.to_draw}
        if reused := job.elsewhere.reuse_in(drawn):
            name = f"Exercise {each.number} ({each.slot.family})"
            yield f"{name} has run out of new numbers. {reused}"


def _key(role: Role, student: Student) -> str:
    return paper_key(role, student.id)


def _order(role: Role, student: Student) -> tuple[bool, int, str]:
    counts = role == "spare" or student.id.isdigit()
    return role == "spare", len(student.id) if counts else 0, student.id


def _place(header: PaperHeader, slot: Slot) -> int | None:
    return next((index for index, each in enumerate(header.slots) if each.draw == slot.draw), None)


def _exercises(paper: StoredPaper) -> list[msgspec.Raw]:
    return paper.read_as(_Exercises).exercises


def _with_header(paper: StoredPaper, header: PaperHeader) -> StoredPaper:
    return paper if header == paper.header else _stored(header, _exercises(paper))


def _with_student(paper: StoredPaper, student: Student) -> StoredPaper:
    return _with_header(paper, replace(paper.header, student=student))


def _stored(header: PaperHeader, exercises: list[msgspec.Raw]) -> StoredPaper:
    return StoredPaper.of({**asdict(header), "exercises": exercises})
