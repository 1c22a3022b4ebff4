"""Which families exist. Listing them imports none of their code."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from mlgen.errors import FamilyError, MlgenError, suggestion
from mlgen.locations import BUILT_IN_BANK

Difficulty = Literal["easy", "medium", "hard"]
DIFFICULTIES: tuple[Difficulty, ...] = ("easy", "medium", "hard")


class Facts(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of family.toml."""

    version: int
    difficulty: Difficulty
    minutes: Annotated[int, Meta(ge=1)]
    points: Annotated[int, Meta(ge=1)]
    stories: Annotated[tuple[str, ...], Meta(min_length=1)]
    main_slip: str
    # The step that a quick round asks for: its name, or `name.2` for its second use.
    quick_step: str
    further_topics: tuple[str, ...] = ()
    precision: Annotated[int, Meta(ge=4, le=8)] = 4
    # Steps whose answer is the same in most variants, because that is the lesson.
    constant_answers: tuple[str, ...] = ()


class Listing:
    """One family's folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.id = _as_id(folder.name)
        self.topic = _as_id(folder.parent.name)
        path = folder / "family.toml"
        try:
            self.facts = msgspec.convert(tomllib.loads(path.read_text("utf-8")), Facts)
        except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
            raise FamilyError(f"{path}: {error}") from None

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.topic, *self.facts.further_topics)

    @property
    def title(self) -> str:
        with (self.folder / "en.md").open(encoding="utf-8") as wording:
            return wording.readline().removeprefix("#").strip()


class Bank:
    """The families under some folders, each laid out as <topic>/<family>/."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders: dict[str, Path] = {}
        for root in folders:
            for path in sorted(root.glob("*/*/family.toml")):
                family_id = _as_id(path.parent.name)
                if family_id in self._folders:
                    first = self._folders[family_id]
                    raise FamilyError(f"{first} and {path.parent} share an id. Rename one.")
                self._folders[family_id] = path.parent

    def __iter__(self) -> Iterator[Listing]:
        return map(_listing, self._folders.values())

    def find(self, typed: str) -> Listing:
        family_id = _as_id(typed)
        if family_id not in self._folders:
            hint = suggestion(family_id, self._folders)
            raise MlgenError(f"There is no family '{typed}'.{hint} `mlgen list` shows them all.")
        return _listing(self._folders[family_id])

    def in_topic(self, typed: str) -> list[Listing]:
        topic = _as_id(typed)
        found = [listing for listing in self if topic == "all" or topic in listing.topics]
        if found:
            return found
        if topic in self._folders:
            raise MlgenError(f"'{typed}' is a family, not a topic. Use --families {topic}.")
        hint = suggestion(topic, self.topics())
        known = ", ".join(self.topics())
        raise MlgenError(f"There is no topic '{typed}'.{hint} The topics are {known}.")

    def select(self, topics: Sequence[str], families: Sequence[str]) -> list[Listing]:
        """The named families and those of the topics; with neither, all."""
        in_topics = [listing for topic in topics for listing in self.in_topic(topic)]
        return list(dict.fromkeys([*map(self.find, families), *in_topics])) or list(self)

    def topics(self) -> list[str]:
        return sorted({topic for listing in self for topic in listing.topics})


@cache
def built_in_bank() -> Bank:
    return Bank([BUILT_IN_BANK])


@cache
def _listing(folder: Path) -> Listing:
    return Listing(folder)


def _as_id(name: str) -> str:
    """Folders use underscores so that type checkers can read them; ids use hyphens."""
    return name.strip().lower().replace("_", "-").replace(" ", "-")
