"""What lets an edited question stay the question that a paper has."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import product

from mlgen import __version__
from mlgen.families.variant import digest
from mlgen.model.exercise import Json, Part
from mlgen.support.errors import GivenError, MlgenError

_BUILT_IN = "built-in"


class CannotKeepError(GivenError):
    """The edit makes it another question. The message is a clause that says why."""


def edition_of(contents: Json, is_own: bool) -> str:
    return digest(contents) if is_own else f"{_BUILT_IN} {__version__} {digest(contents)}"


def is_built_in(edition: str) -> bool:
    return edition.startswith(_BUILT_IN)


def is_edited(issued: str, today: str) -> bool:
    """Whether the instructor may have changed it. What another release rewords does not count."""
    is_same_release = issued.split()[:2] == today.split()[:2]
    return today not in ("", issued) and (is_same_release or not is_built_in(today))


def likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other, autojunk=False).ratio()


def issued_order(issued: Sequence[str], texts: Sequence[str], usual: Sequence[int]) -> list[int]:
    """For each issued text, the place of the one that it has become. Ties go to `usual`."""

    def closeness(pair: tuple[int, ...]) -> tuple[float, bool]:
        return likeness(issued[pair[0]], texts[pair[1]]), usual[pair[0]] == pair[1]

    found: dict[int, int] = {}
    for old, new in sorted(product(range(len(texts)), repeat=2), key=closeness, reverse=True):
        if old not in found and new not in found.values():
            found[old] = new
    return [found[old] for old in range(len(texts))]


def refuse_other_parts(issued: Sequence[Part], parts: Sequence[Part]) -> None:
    """Answers and marks are tied to a part's place, so they would pass to another question."""
    if len(parts) != len(issued):
        raise CannotKeepError(f"its parts have gone from {len(issued)} to {len(parts)}")
    for old, new in zip(issued, parts, strict=True):
        if new.prompt != old.prompt and any(new.prompt == each.prompt for each in issued):
            raise CannotKeepError("its parts are in another order")
        boxes = [len(part.blanks) for part in (old, new)]
        options = [sum(len(blank.options) for blank in part.blanks) for part in (old, new)]
        for what, (before, now) in (("answer boxes", boxes), ("options", options)):
            if before != now:
                raise CannotKeepError(
                    f"the {what} of part ({old.label}) have gone from {before} to {now}"
                )


def not_recomputed(family: str, reason: CannotKeepError) -> MlgenError:
    return MlgenError(
        f"The papers with {family} cannot be recomputed, as {reason}. Leave out "
        "--recompute to print the stored keys."
    )
