"""Which families exist. Listing them imports none of their code."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta

from mlgen.languages import ENGLISH, languages
from mlgen.support.errors import FamilyError, MlgenError, suggestion
from mlgen.support.locations import BUILT_IN_BANK

# Of family.toml and of a pool of concept questions.
FORMAT = 1
CONCEPTS = "concepts"
_NEEDED_FILES = ("family.toml", "family.py", f"{ENGLISH}.md")

Shape = TypeVar("Shape")
Difficulty = Literal["easy", "medium", "hard"]
DIFFICULTIES: tuple[Difficulty, ...] = ("easy", "medium", "hard")


class FamilyMetadata(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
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
    # What decides whether a variant is for practice pages or for papers.
    practice: Literal["numbers", "givens", "none"] = "numbers"
    format: int = FORMAT


class Listing:
    """One family's folder, and any folder that rewords it."""

    def __init__(self, folder: Path, rewording: Path | None = None) -> None:
        self.folder = folder
        self.rewording = rewording
        self.id = as_id(folder.name)
        self.topic = as_id(folder.parent.name)
        for name in _NEEDED_FILES:
            if not (folder / name).is_file():
                raise FamilyError(
                    f"{folder} needs a file {name}. `mlgen new` writes a whole family."
                )
        self.metadata = read_toml(folder / "family.toml", FamilyMetadata)
        if self.metadata.format > FORMAT:
            raise FamilyError(f"{folder} has format {self.metadata.format}. Upgrade mlgen.")

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.topic, *self.metadata.further_topics)

    @property
    def is_built_in(self) -> bool:
        return self.folder.parents[1] == BUILT_IN_BANK

    def title(self, language: str = ENGLISH) -> str:
        with self.wording_path(language).open(encoding="utf-8-sig", errors="replace") as wording:
            return wording.readline().removeprefix("#").strip()

    @cached_property
    def wordings(self) -> dict[str, Path]:
        """By language. A rewording's file takes the place of the family's own."""
        folders = filter(None, (self.folder, self.rewording))
        paths = (
            (each.code, folder / f"{each.code}.md") for folder in folders for each in languages()
        )
        return {code: path for code, path in paths if path.is_file()}

    def language_for(self, wanted: str) -> str:
        return wanted if wanted in self.wordings else ENGLISH

    def sources(self, language: str) -> list[Path]:
        """The files that an exercise's text comes from."""
        return [self.wording_path(language), self.folder / "family.py"]

    def wording_path(self, language: str) -> Path:
        return self.wordings[self.language_for(language)]


class Bank:
    """The families under some folders, each laid out as <topic>/<family>/."""

    def __init__(self, roots: Sequence[Path]) -> None:
        self.roots = tuple(roots)
        self._folders: dict[str, Path] = {}
        self._rewordings: dict[str, Path] = {}
        for root in roots:
            for folder in _family_folders(root):
                self._add(folder)

    def __iter__(self) -> Iterator[Listing]:
        return map(self.find, self._folders)

    def __contains__(self, typed: str) -> bool:
        return as_id(typed) in self._folders

    def find(self, typed: str) -> Listing:
        family_id = as_id(typed)
        if family_id not in self._folders:
            hint = suggestion(family_id, self._folders)
            raise MlgenError(
                f"There is no family '{typed}'.{hint} `mlgen list` shows them all; "
                "a family of your own needs --bank."
            )
        return _listing(self._folders[family_id], self._rewordings.get(family_id))

    def in_topic(self, typed: str) -> list[Listing]:
        topic = as_id(typed)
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

    def _add(self, folder: Path) -> None:
        family_id = as_id(folder.name)
        has_code = any((folder / name).exists() for name in ("family.py", "family.toml"))
        is_rewording = not has_code and family_id in self._folders
        known = self._rewordings if is_rewording else self._folders
        if family_id in known:
            raise FamilyError(
                f"{known[family_id]} and {folder} have the same id, {family_id}. Rename a folder. "
                "To reword a family, keep only its .md files."
            )
        known[family_id] = folder


def open_bank(own: Sequence[Path] = ()) -> Bank:
    """The built-in families, and those in the user's own folders."""
    return _opened(BUILT_IN_BANK, tuple(dict.fromkeys(path.resolve() for path in own)))


def read_toml(path: Path, shape: type[Shape]) -> Shape:
    try:
        return msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), shape)
    except UnicodeDecodeError:
        raise FamilyError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise FamilyError(f"{path}: {error}") from None


def as_id(name: str) -> str:
    """Folders use underscores so that type checkers can read them; ids use hyphens."""
    return name.strip().lower().replace("_", "-").replace(" ", "-")


@cache
def _opened(built_in: Path, own: tuple[Path, ...]) -> Bank:
    for root in own:
        if stray := next(chain(root.glob("*/family.py"), root.glob("*/*/*/family.py")), None):
            raise FamilyError(
                f"{stray.parent} is misplaced. Move it to {root / 'TOPIC' / stray.parent.name}."
            )
        if not _family_folders(root) and not any(root.glob(f"{CONCEPTS}/*.toml")):
            raise MlgenError(
                f"{root} is not a bank. Name the folder that holds TOPIC/FAMILY/family.py, "
                "or start one with `mlgen new`."
            )
    return Bank([built_in, *(root for root in own if root != built_in)])


def _family_folders(root: Path) -> list[Path]:
    patterns = ("family.toml", *(f"{each.code}.md" for each in languages()))
    return sorted({path.parent for pattern in patterns for path in root.glob(f"*/*/{pattern}")})


@cache
def _listing(folder: Path, rewording: Path | None) -> Listing:
    return Listing(folder, rewording)
