"""A question as every reader hands it over. Its texts are HTML."""

from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from string import ascii_lowercase

# These stand around a formula whose value goes into a text. Unicode keeps them for such use.
VALUE_START, VALUE_END = "\ufdd2", "\ufdd3"
GAP = "______"


class NotCarriedError(Exception):
    """Its message says why a question cannot be carried over."""


@dataclass(frozen=True)
class Answer:
    """One that the source lists, with the share of the points that it earns."""

    text: str
    credit: float
    feedback: str = ""


@dataclass(frozen=True)
class Choice:
    options: list[Answer]
    right: list[int]
    is_several: bool
    keeps_order: bool


@dataclass(frozen=True)
class Number:
    """`values` has the answer for each set of numbers, and `margin` is a percentage if relative."""

    formula: str
    values: list[float]
    margin: Decimal
    is_relative: bool = False
    unit: str = ""


# A list holds a word's spellings, and None is marked by hand.
Key = Choice | Number | list[str] | bool | None


@dataclass
class Part:
    key: Key = None
    prompt: str = ""
    weight: int = 1
    solution: str = ""


@dataclass
class SourceQuestion:
    """`picture` gives the content of a file that the export holds, by its address in a text."""

    name: str
    category: tuple[str, ...]
    picture: Callable[[str], bytes | None] = lambda _address: None
    statement: str = ""
    points: Decimal | None = None
    parts: list[Part] = field(default_factory=list)
    solution: str = ""
    # Sets of numbers, of which a paper has one.
    sets: list[dict[str, Decimal]] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)

    def lose(self, what: str) -> None:
        if what not in self.lost:
            self.lost.append(what)

    @property
    def shares(self) -> list[Decimal]:
        """Each part's points. Without any for the whole, they are its weight."""
        weights = sum(each.weight for each in self.parts)
        return [Decimal(self.points or weights) * each.weight / weights for each in self.parts]

    def add_gap(self, part: Part) -> str:
        """Adds the part that fills a gap, and returns what stands for it in the statement."""
        letter = ascii_lowercase[len(self.parts) % len(ascii_lowercase)]
        self.parts.append(part)
        part.prompt = f"Fill gap ({letter})."
        return f" ({letter}) {GAP}"


# A question with its name and category, and what fills in the rest or raises NotCarriedError.
Found = tuple[SourceQuestion, Callable[[], None]]
