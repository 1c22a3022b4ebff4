"""A student's name, from the cells that hold its parts, and whether two names are the same."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from anyascii import anyascii

# Not MD or V, which are more often a given name and an initial.
SUFFIX = re.compile(r"[JS]n?r\.?|[JS]N?R\.?|II|III|IV|Ph\.?D\.?|Esq\.?|2nd|3rd")
# What a registrar types where a system insists on two names.
_PLACEHOLDER = re.compile(
    r"[\W_]*|\W*(N/A|N\.A\.?|[FL]NU|N[FL]N|no (first |last |sur)?name)\W*|[(\[]none[)\]]",
    re.IGNORECASE,
)


def joined_name(parts: Sequence[str]) -> str:
    """Given names, then the surname, then any suffix."""
    kept = [part for part in parts if not _PLACEHOLDER.fullmatch(part)]
    kept = [part for part in kept if not _is_missing_value(part, kept)]
    if kept[1:] and (words := kept[0].split())[1:] and SUFFIX.fullmatch(words[-1]):
        kept = [" ".join(words[:-1]).rstrip(","), *kept[1:], words[-1]]
    return " ".join(kept)


def turned_round(name: str) -> str:
    """From Canvas's "King, Martin, Jr." or "King, Jr., Martin"."""
    last, *rest = (piece.strip() for piece in name.split(","))
    given, *suffixes = sorted(rest, key=_is_suffix) or [""]
    return joined_name([last, given] if SUFFIX.fullmatch(given) else [given, last, *suffixes])


@lru_cache(maxsize=20_000)
def spelling(name: str | None) -> frozenset[str]:
    """Its words, without case or accents. Names in other scripts that only sound alike differ."""
    text = unicodedata.normalize("NFKD", (name or "").casefold())
    text = re.sub("[\u0300-\u036f'\u2019\u02bc\u200c\u200d]", "", text)
    text = re.sub("[\xc0-\u024f]", lambda letter: anyascii(letter[0]), text)
    return frozenset(re.findall(r"[^\s,._()-]+", text))


def names_agree(one: str | None, other: str | None) -> bool:
    """Whether one has every word of the other."""
    return spelling(one) <= spelling(other) or spelling(other) <= spelling(one)


def _is_suffix(piece: str) -> bool:
    return bool(SUFFIX.fullmatch(piece)) or piece in ("V", "Junior", "Senior", "M.D.")


def _is_missing_value(part: str, parts: Sequence[str]) -> bool:
    """Programs write these for nothing, but Null, Na and Nan are names, in the case of the rest."""
    rest = "".join(each for each in parts if each != part)
    if part in ("NULL", "NA"):
        return not rest.isupper()
    return part == "NaN" or (part in ("nan", "null") and not rest.islower())
