"""A plan: what the instructor asks for, by flags or in an exam file. Both have these fields."""

from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct

from mlgen.families.bank import Difficulty
from mlgen.model.exercise import ConceptKind
from mlgen.model.paper import FormulaPlace, PageSize
from mlgen.questions.registry import FORMATS

MOST_EXERCISES = 100
MOST_VERSIONS = 26
MOST_SPARES = 500

Line = Annotated[str, Meta(max_length=150)]
Text = Annotated[str, Meta(max_length=4000)]
HowMany = Annotated[int, Meta(ge=1, le=MOST_EXERCISES)]
Points = Annotated[float, Meta(ge=0.5, le=10_000)]
Space = Annotated[float, Meta(ge=0, le=3)]
Share = Annotated[float, Meta(ge=0, le=1)]
# A list, or one text with commas, as on the command line.
Names = tuple[str, ...] | str
if TYPE_CHECKING:
    Format = str
else:
    Format = Literal[tuple(FORMATS)]


class Strict(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """Base of the tables of an exam file."""


class Choice(Strict, frozen=True, kw_only=True):
    """An [[exercise]]: one family, `pick` of some families or topics, or concept questions."""

    family: str | None = None
    families: Names = ()
    topics: Names = ()
    pick: HowMany | None = None
    concepts: HowMany | None = None
    pools: Names = ()
    kind: ConceptKind | None = None
    points: Points | None = None
    omit: Names = ()
    space: Space | None = None
    format: Format | None = None


class Section(Strict, frozen=True, kw_only=True):
    title: Line
    text: Text = ""
    exercise: tuple[Choice, ...] = ()


class Marking(Strict, frozen=True, kw_only=True):
    """The [marking] table. `Policy` has the defaults."""

    slip_credit: Share | None = None
    follow_through_credit: Share | None = None
    few_digits_credit: Share | None = None
    credit_by_entry: bool | None = None


class Plan(Strict, frozen=True, kw_only=True):
    file_format: int = 1
    name: Line | None = None
    seed: Annotated[str, Meta(min_length=1, max_length=150)] | int | None = None

    course: Line | None = None
    title: Line | None = None
    date: Line | None = None
    duration: Line | int | None = None
    due: Line | None = None
    instructions: Text | None = None
    page: PageSize | None = None
    formulas: FormulaPlace | None = None
    lang: Line | None = None
    large_print: bool | None = None
    logo: str | None = None
    css: str | None = None
    templates: str | None = None

    versions: Annotated[int, Meta(ge=1, le=MOST_VERSIONS)] | None = None
    spares: Annotated[int, Meta(ge=0, le=MOST_SPARES)] | None = None

    topics: Names = ()
    families: Names = ()
    count: HowMany | None = None
    concepts: Annotated[int, Meta(ge=0, le=MOST_EXERCISES)] | None = None
    minutes: Annotated[int, Meta(ge=1, le=1000)] | None = None
    difficulty: tuple[Difficulty, ...] | Difficulty = ()
    format: Format | None = None
    space: Space | None = None
    total_points: Points | None = None
    exercise: tuple[Choice, ...] = ()
    section: tuple[Section, ...] = ()

    marking: Marking | None = None

    def format_for(self, choice: Choice) -> Format:
        return choice.format or self.format or "worked"

    def space_for(self, choice: Choice) -> float:
        return next((each for each in (choice.space, self.space) if each is not None), 1.0)


SELECTION_FIELDS = (
    "topics", "families", "count", "minutes", "difficulty", "format", "space", "total_points",
    "concepts", "exercise", "section",
)  # fmt: skip


def names(typed: Names) -> tuple[str, ...]:
    listed = (typed,) if isinstance(typed, str) else typed
    return tuple(name.strip() for each in listed for name in each.split(",") if name.strip())
