"""One spelling for what people type in many ways."""

import re
import unicodedata

_SUPERSCRIPTS = re.compile("[⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
_SIGNS = str.maketrans("−–—‐‑‒⁄∕÷٫٬٪’‘", "------///.,%''", "\u200b\u200e\u200f\u2060\ufeff")


def tidied(typed: str) -> str:
    return with_plain_signs(typed).casefold()


def with_plain_signs(typed: str) -> str:
    """With ASCII digits and signs. Line breaks stay, as they end a matrix's rows."""
    if not typed.isascii():
        # Marked first, or normalising would turn 10² into 102, and 1½ into 11/2.
        typed = _VULGAR_FRACTION.sub(r" \g<0>", _SUPERSCRIPTS.sub(r"^\g<0>", typed))
        typed = unicodedata.normalize("NFKC", typed).translate(_SIGNS)
        typed = re.sub(r"\d", lambda digit: str(int(digit[0])), typed)
    return re.sub(r"[^\S\n]+", " ", typed).strip().lstrip("'")
