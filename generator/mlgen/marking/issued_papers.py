"""The papers that an assignment has issued, and which of their questions are the same."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from mlgen.model.manifest import Manifest, StoredPaper
from mlgen.model.order import Order, standard_label
from mlgen.model.paper import PaperHeader, Slot, Student, column_names
from mlgen.model.points import Worth
from mlgen.support.typed_text import tidied

# A student, a version or a spare: whatever keeps its name when its paper is replaced.
Owner = tuple[str, str]


@dataclass(frozen=True, eq=False)
class Layout:
    """A question keeps its identity when it moves on the paper, and loses it when redrawn."""

    # By a part's label, such as `2b`.
    questions: dict[str, str]
    # By column, such as `2b.1`: the question and the blank's place in it.
    blanks: dict[str, tuple[str, int]]
    # By label.
    points: dict[str, float]
    bonus_labels: set[str]
    order: Order

    @cached_property
    def standard(self) -> dict[str, str]:
        """Its questions by version A's labels, which is the same for papers issued together."""
        return {standard_label(label, self.order): each for label, each in self.questions.items()}

    @property
    def worth(self) -> float:
        return round(sum(v for k, v in self.points.items() if k not in self.bonus_labels), 6)

    def parts_in(self, name: str) -> dict[str, Worth]:
        """By question, the part with this label, or all those of the exercise with this number."""
        return {
            question: Worth(self.points[label], label in self.bonus_labels)
            for label, question in self.questions.items()
            if name in (label, label[:-1])
        }

    def moved_here(self, answers: Mapping[str, str], source: "Layout") -> dict[str, str]:
        """Those of another paper's answers that this one asks for, under this one's columns."""
        typed = {source.blanks[c]: text for c, text in answers.items() if c in source.blanks}
        return {column: typed[blank] for column, blank in self.blanks.items() if blank in typed}


def owner_of(header: PaperHeader) -> Owner:
    return header.role, header.student.id.casefold()


class IssuedPapers:
    def __init__(self, manifest: Manifest) -> None:
        self.manifest, self.is_shuffled = manifest, manifest.is_shuffled
        self._layouts: dict[tuple[tuple[Slot, ...], Order], Layout] = {}
        self._latest = {owner_of(paper.header): paper for paper in manifest.papers}
        self._earlier: defaultdict[Owner, list[tuple[int, StoredPaper]]] = defaultdict(list)
        for place, paper in enumerate(manifest.superseded):
            self._earlier[owner_of(paper.header)].append((place, paper))
        # A key that was corrected keeps its code, and then the corrected paper must win.
        self._codes = {
            p.header.code.casefold(): p for p in (*manifest.superseded, *manifest.papers)
        }
        shared = [paper for paper in manifest.papers if paper.header.role != "student"]
        self._names = {_squeezed(paper.header.student.id): paper for paper in shared}
        self.versions = [p for p in shared if p.header.role == "version" and not p.header.dropped]
        self.all = list(self._codes.values())
        own = [paper.header for paper in manifest.papers if paper.header.role == "student"]
        # Dropped students can still be marked, but are neither missed nor uploaded.
        self.known = [*manifest.header.roster, *(header.student for header in own)]
        self.enrolled = [*manifest.header.roster, *(c.student for c in own if not c.dropped)]

    def own(self, student: Student | None) -> StoredPaper | None:
        """The paper that the student has unless they name another."""
        only = self.versions[0] if len(self.versions) == 1 else None
        return self._latest.get(("student", student.id.casefold()), only) if student else only

    def by_code(self, code: str) -> StoredPaper | None:
        return self._codes.get(code.casefold())

    def named(self, typed: str) -> StoredPaper | None:
        """By `A`, `Form A`, `(A)`, `spare 2` or a code, alone or among other words."""
        if whole := self._names.get(_squeezed(typed)) or self.by_code(_squeezed(typed)):
            return whole
        words = re.findall(r"spare\W?\d+|[a-z0-9]+", tidied(typed[:200]))
        coded = {paper for word in words if (paper := self.by_code(word))}
        found = coded | {paper for word in words if (paper := self._names.get(_squeezed(word)))}
        return next(iter(coded or found)) if len({owner_of(p.header) for p in found}) == 1 else None

    def as_it_was(self, paper: StoredPaper, superseded: int) -> StoredPaper:
        """Its owner's paper at the time when so many papers had been superseded."""
        later = (each for at, each in self._earlier[owner_of(paper.header)] if at >= superseded)
        return next(later, paper)

    def history(self, paper: StoredPaper) -> list[StoredPaper]:
        """Every paper that its owner has had, oldest first."""
        owner = owner_of(paper.header)
        return [*(each for _, each in self._earlier[owner]), self._latest.get(owner, paper)]

    def editions(self, paper: StoredPaper) -> list[StoredPaper]:
        """The latest of each set of questions that the paper's owner has had, its own first."""

        def content(each: StoredPaper) -> object:
            return self.edition_key(each), _numbers(each)

        latest = {content(each): each for each in self.history(paper)}
        return [latest.pop(content(paper), paper), *latest.values()]

    def edition_key(self, paper: StoredPaper) -> object:
        """The same for all the papers that were issued together."""
        return tuple(self.layout(paper).blanks.items()), paper.header.language

    def to_mark_on(self, sat: StoredPaper) -> StoredPaper:
        """The latest paper, if it only weighs, orders or leaves out what this one asked."""
        latest = self._latest.get(owner_of(sat.header), sat)
        return latest if self.is_within(latest, sat) else sat

    def is_within(self, paper: StoredPaper, sat: StoredPaper) -> bool:
        """Whether someone who sat the one can be marked on the other."""
        asked, kept = (set(self.layout(each).questions.values()) for each in (sat, paper))
        is_same_language = paper.header.language == sat.header.language
        return kept <= asked and _numbers(paper) <= _numbers(sat) and is_same_language

    def usual(self, marked: Sequence[StoredPaper]) -> StoredPaper:
        """One with the latest questions if anybody sat those, or else with the commonest."""
        latest = next(self.manifest.current())
        counts = Counter(map(self.layout, marked))
        if not counts or any(self.layout(each) in counts for each in (latest, *self.versions)):
            return latest
        return max(marked, key=lambda paper: counts[self.layout(paper)])

    def layout(self, paper: StoredPaper) -> Layout:
        slots, order = tuple(paper.header.slots), paper.header.order
        if (slots, order) not in self._layouts:
            layout = self._layouts[slots, order] = Layout({}, {}, {}, set(), order)
            exercises = zip(slots, paper.answers(), strict=True)
            for number, (slot, exercise) in enumerate(exercises, 1):
                for part in exercise.parts:
                    label = f"{number}{part.label}"
                    question = slot.question_id(part.name)
                    layout.questions[label], layout.points[label] = question, part.points
                    layout.bonus_labels.update([label] * part.is_bonus)
                    for place, column in enumerate(column_names(label, len(part.blanks))):
                        layout.blanks[column] = question, place
        return self._layouts[slots, order]

    def name_of(self, paper: StoredPaper) -> str:
        """What to type for it."""
        header = paper.header
        is_latest = self._latest.get(owner_of(header)) is paper
        return header.student.id if is_latest and header.role != "student" else header.code

    def described(self, paper: StoredPaper) -> str:
        header, name = paper.header, self.name_of(paper)
        if header.role == "student":
            return f"the paper {name} of {header.student.id}"
        owner = f"version {header.student.id}" if header.role == "version" else header.student.id
        return owner if name == header.student.id else f"the earlier paper {name} of {owner}"


def _numbers(paper: StoredPaper) -> frozenset[str]:
    return frozenset(givens for givens, _ in paper.header.fingerprints)


def _squeezed(typed: str) -> str:
    return re.sub(r"[\W_]", "", tidied(typed[:200]))
