"""The words of vocabulary.toml, and the means to write patterns that the practice page shares."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

# Spelt out, as Python and JavaScript disagree on what a letter is, and \w leaves out vowel signs.
LETTER = r"[a-z\u00df-\u00f6\u00f8-\u0963\u0970-\u09f2\u09f4-\u1fff\u3040-\ud7ff]"
_BOOK = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


class Unit(NamedTuple):
    quantity: str
    size: float
    spellings: tuple[str, ...]


def _listed(words: str) -> tuple[str, ...]:
    folded = unicodedata.normalize("NFKC", words).casefold()
    return tuple(word.replace("_", " ") for word in folded.split())


WORDS = {name: frozenset(_listed(words)) for name, words in _BOOK["words"].items()}
UNITS = [
    Unit(quantity, size, _listed(spellings))
    for quantity, units in _BOOK["units"].items()
    for spellings, size in units.items()
]


def portable(pattern: str) -> re.Pattern[str]:
    """A pattern for tidied text, in the syntax that means the same to JavaScript."""
    return re.compile(unicodedata.normalize("NFKC", pattern), re.ASCII)


def any_word(words: Iterable[str]) -> str:
    return rf"(?<!{LETTER})(?:{'|'.join(sorted(words))})(?!{LETTER})"
