"""The reference and boundary cases, and how their names map onto a family's steps."""

import importlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).parent
CASES = [
    case
    for name in ("worked-examples.json", "boundary-cases.json")
    for case in json.loads((HERE / name).read_text("utf-8"))
]


class Solved:
    """Each step's value as an attribute; also `given`, `text` (all the wording) and `slip`."""

    def __init__(self, exercise):
        self.__dict__.update({step.name: step.value for step in exercise.steps})
        self.exercise = exercise
        self.given = exercise.given
        reasons = [block.reason for block in exercise.blocks]
        self.text = " ".join([exercise.statement, exercise.lesson, *reasons])

    def slip(self, name, part):
        found = next(each for each in self.exercise.parts if each.name == part)
        return next(slip.answer for slip in found.slips if slip.name == name)


@dataclass
class Mapping:
    """`givens` completes a case's givens. `figures` has each name that is not simply a step's."""

    givens: Callable[[dict], dict] = dict
    figures: dict[str, Callable[[Solved], object]] = field(default_factory=dict)


def mapping_for(family):
    name = family.replace("-", "_")
    if not (HERE / "mappings" / f"{name}.py").exists():
        return Mapping()
    return importlib.import_module(f"families.reference.mappings.{name}").MAPPING
