"""What reading an answer gives."""

from dataclasses import dataclass

from mlgen.model.exercise import Json


@dataclass(frozen=True)
class Reading:
    """`value` is None if nothing could be read. `doubt` is a reason not to call it wrong."""

    value: Json = None
    doubt: str = ""
