"""A paper of any slots, drawn without building an assignment."""

from pathlib import Path
from typing import get_args

from mlgen.families.bank import open_bank
from mlgen.model.exercise import ConceptKind
from mlgen.model.paper import Paper, Slot, Student
from mlgen.questions.kind import Destination, Taken
from mlgen.questions.registry import kind_of

# Copies of the first release's templates, as users' folders hold them. Never edit them.
RELEASED = {
    path.name: path.read_text("utf-8")
    for path in (Path(__file__).parents[1] / "samples/templates").iterdir()
}
CONCEPTS = [Slot("bias-and-variance", concept=kind, space=1.5) for kind in get_args(ConceptKind)]


def paper_of(slots):
    bank, to, taken = open_bank(), [Destination(("view",), "en", ())], Taken((), (), False)
    drawn = [next(kind_of(slot).draw(slot, bank, to, taken)) for slot in slots]
    exercises, prints = map(list, zip(*drawn, strict=True))
    return Paper(Student("1", "Ada"), "ABCDE", slots, fingerprints=prints, exercises=exercises)
