"""manifest.json: the lasting record of every paper that an assignment issued."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import repeat
from typing import TypeVar

import msgspec
from isal import isal_zlib

from mlgen.model.exercise import Blank, DataFile, Json, RubricItem
from mlgen.model.page_plan import PagePlan
from mlgen.model.paper import PageSettings, Paper, PaperHeader, Policy, Slot, Student, column_names
from mlgen.support.errors import MlgenError

FORMAT = 1
FILE_NAME = "manifest.json"

Shape = TypeVar("Shape")


class _PartAnswers(msgspec.Struct, gc=False):
    label: str
    name: str
    points: float
    blanks: list[Blank]
    precision: int = 0
    rubric: list[RubricItem] = []
    is_bonus: bool = False


class _ExerciseAnswers(msgspec.Struct, gc=False):
    precision: int
    parts: list[_PartAnswers]


class _Answers(msgspec.Struct, gc=False):
    exercises: list[_ExerciseAnswers]


class _DataGiven(msgspec.Struct, gc=False):
    csv: Json = None


class _ExerciseData(msgspec.Struct, gc=False):
    given: _DataGiven
    data_name: str = ""


class _Data(msgspec.Struct, gc=False):
    exercises: list[_ExerciseData]


def packed(content: bytes) -> bytes:
    return isal_zlib.compress(content, 1)


class StoredPaper:
    """A paper kept as JSON until it is wanted, so that thousands fit in memory."""

    def __init__(self, content: msgspec.Raw | bytes, is_packed: bool = False) -> None:
        # Raw is a view of what is in memory already, which would gain nothing by packing.
        self._held = content if is_packed or isinstance(content, msgspec.Raw) else packed(content)
        self.header = self.read_as(PaperHeader)

    @property
    def content(self) -> msgspec.Raw | bytes:
        return isal_zlib.decompress(self._held) if isinstance(self._held, bytes) else self._held

    @classmethod
    def of(cls, paper: object) -> "StoredPaper":
        return cls(msgspec.json.encode(paper))

    def read(self) -> Paper:
        return self.read_as(Paper)

    def answers(self) -> list[_ExerciseAnswers]:
        """Each exercise without its text and working, which is several times quicker to read."""
        return self.read_as(_Answers).exercises

    def blanks(self) -> Iterator[tuple[str, Blank, int]]:
        """Each with its column in a table of responses, and its part's precision."""
        for number, exercise in enumerate(self.answers(), 1):
            for part in exercise.parts:
                columns = column_names(f"{number}{part.label}", len(part.blanks))
                yield from zip(columns, part.blanks, repeat(part.precision or exercise.precision))

    def data_files(self) -> list[DataFile]:
        exercises = self.read_as(_Data).exercises
        return [DataFile(each.data_name, each.given.csv) for each in exercises if each.data_name]

    def rubric_texts(self) -> list[list[str]]:
        parts = (part for exercise in self.read().exercises for part in exercise.parts)
        return [[item.text for item in part.marking_rubric] for part in parts]

    def read_as(self, shape: type[Shape]) -> Shape:
        """Decode only the fields that `shape` names."""
        try:
            return msgspec.json.decode(self.content, type=shape)
        except msgspec.ValidationError as error:
            raise MlgenError(
                f"A paper in {FILE_NAME} is damaged ({error}). Restore the file from a backup."
            ) from None


class ManifestHeader(msgspec.Struct, frozen=True):
    format: int
    mlgen: str
    name: str
    seed: str
    design: PageSettings
    # What was asked for. While it stays the same, so do the slots, however the bank grows.
    request: Json
    slots: list[Slot]
    # Folders of earlier assignments, whose numbers later additions must avoid too.
    avoid: list[str] = []
    # Who is to sit an exam. Homework has a paper for each student instead.
    roster: list[Student] = []
    # What the exam file's [marking] table says.
    marking: Policy = Policy()
    # Digests of the givens in each folder of `avoid`, by family, in case the folder goes.
    avoided: dict[str, dict[str, list[str]]] = {}
    # The course, title and dates at the first build, so that a seed used again for another
    # course or year gives other numbers.
    occasion: dict[str, str] = {}
    # The families and pools that came from the user's own banks.
    own: list[str] = []
    # The text of each question file, by its path from the exam file.
    questions: dict[str, str] = {}
    # For a make-up, the `identity` of the assignment whose marks it gives.
    make_up_of: str = ""
    # By a digest of the language, size of print, exercises and page settings that each is for.
    page_plans: dict[str, PagePlan] = {}

    @property
    def identity(self) -> str:
        """The same wherever the folder is moved or copied, and however it is updated."""
        return sha256(msgspec.json.encode((self.seed, self.name))).hexdigest()[:16]

    @property
    def stream(self) -> tuple[str, str]:
        """What the numbers are drawn from."""
        return self.seed, "\n".join([self.name, *self.occasion.values()])

    def avoided_givens(self, but: Collection[str] = ()) -> set[tuple[str, str]]:
        """Each family and digest to keep out, from all the avoided folders `but` these."""
        counted = (self.avoided[place] for place in self.avoided.keys() - but)
        return {(family, one) for each in counted for family in each for one in each[family]}


@dataclass
class Manifest:
    header: ManifestHeader
    papers: list[StoredPaper]
    # Earlier states of papers whose exercises or keys have since been changed.
    superseded: list[StoredPaper] = field(default_factory=list)

    def current(self) -> Iterator[StoredPaper]:
        return (paper for paper in self.papers if not paper.header.dropped)

    @property
    def is_shuffled(self) -> bool:
        """Whether a label such as `2b` may stand for another question on each version."""
        return any(paper.header.order for paper in self.papers)

    def families(self) -> dict[str, bool]:
        """Whether each family or pool that was ever issued was the user's own."""
        issued = {slot.family for header in self.paper_headers() for slot in header.slots}
        return {family: family in self.header.own for family in issued}

    def paper_headers(self) -> list[PaperHeader]:
        """Of every paper that was ever issued."""
        return [paper.header for paper in (*self.papers, *self.superseded)]
