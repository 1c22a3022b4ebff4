"""What a family says for one kind of question: a TOML file, with its text by language."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TypeVar

import jinja2
import msgspec

from mlgen.families.listing import FORMAT, Listing, read_toml
from mlgen.families.wording import Wording, problem_in_words
from mlgen.families.wording_filters import environment, place_numbers
from mlgen.support.errors import FamilyError
from mlgen.support.files import cached_until_edited

# By language, as in `text.en` and `text.bn`, or one text for every language.
Text = dict[str, str] | str
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|: ]+")


class KindTable(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """Base of the tables in a kind's file."""


class KindFile(KindTable, frozen=True, kw_only=True):
    """Base of the whole file."""

    format: int = FORMAT


Contents = TypeVar("Contents", bound=KindFile)


def read_kind_file(listing: Listing, name: str, shape: type[Contents]) -> Contents:
    """A file such as predict.toml. A rewording's takes the place of the family's own."""
    if not (path := listing.kind_file(name)):
        raise FamilyError(f"{listing.folder} needs a file {name}.")
    if shape not in (read := _read_so_far(path)):
        read[shape] = read_toml(path, shape)
    contents = read[shape]
    assert isinstance(contents, shape)
    return contents


def filled_text(
    text: Text, wording: Wording, listing: Listing, name: str, more: Mapping[str, object] = {}
) -> str:
    """A text of the file `name`, in the wording's language, with its values and any `more`.

    Line breaks and indents are spaces, except in a table, and an empty line starts a paragraph.
    """
    code = wording.language.code
    if (source := text if isinstance(text, str) else text.get(code)) is None:
        assert not isinstance(text, str)
        first = next(iter(text.values()), "")
        raise _fault(listing, name, first, f"it has no text in '{code}', as {wording.path} has")
    values = {**wording.variables, **wording.values, **more}
    try:
        written = place_numbers(_compiled(source, code).render(values), wording.language)
    except (jinja2.TemplateError, ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise _fault(listing, name, source, problem_in_words(error, values)) from None
    return "\n\n".join(filter(None, map(_paragraph, written.split("\n\n"))))


def _paragraph(text: str) -> str:
    lines = [" ".join(filter(None, line.split(" "))) for line in text.split("\n")]
    joint = "\n" if any(map(_TABLE_RULE.fullmatch, lines)) else " "
    return joint.join(filter(None, lines))


def _fault(listing: Listing, name: str, source: str, problem: str) -> FamilyError:
    path, start = listing.kind_file(name), " ".join(source.split())[:60]
    message = f"{path}, in “{start}”: {problem.rstrip('.')}."
    if listing.rewording and path == listing.folder / name:
        message += f" To suit your wording, copy that file to {listing.rewording} and edit it."
    return FamilyError(message)


@cached_until_edited
def _read_so_far(_path: Path) -> dict[type[KindFile], KindFile]:
    return {}


@cache
def _compiled(source: str, language: str) -> jinja2.Template:
    return environment(language).from_string(source)
