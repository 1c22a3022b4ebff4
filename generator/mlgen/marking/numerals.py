"""One number, as people type it. Patterns read it; nothing is ever evaluated."""

import re
import unicodedata
from dataclasses import dataclass

_SUPERSCRIPTS = re.compile("[⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
_SIGNS = str.maketrans("−–—‐‑‒⁄∕÷٫٬٪’‘", "------///.,%''", "\u200b\u200e\u200f\u2060\ufeff")

_DIGITS = r"[.,]?\d(?:[\d.,']| (?=\d{3}(?!\d)))*"
_NUMBER = re.compile(
    r"(?:about |approx\.? |approximately |~ ?)?"
    r"(?P<sign>[-+]?) ?(?:[$€£¥₹৳] ?)?(?P<late_sign>-?)"
    r"(?:(?P<whole>\d+) (?=[1-9]\d? ?/))?"
    rf"(?P<top>{_DIGITS})(?: ?/ ?(?P<bottom>-?{_DIGITS}))?"
    r"(?:(?:e| ?[x×*·] ?10 ?(?:\^|\*\*) ?)[({]?(?P<exponent>[-+]?\d{1,3})[)}]?)?"
    r" ?(?P<unit>(?:[^\d.,\s].*)?)"
)
_PERCENT = re.compile(r"%|per ?cent|pct|শতাংশ")
_UNIT = re.compile(r"(?:[^\W\d_]|[\u0980-\u09e3$€£¥₹৳°/. ]|(?<=[a-z])-(?=[a-z]))+(?:\^[23])?")
# Words that change a number, or hedge it, and so are no unit.
_NOT_A_UNIT = re.compile(
    r"\b(pi|π|e|i|sqrt|root|squared|cubed|ln|log|exp|or|not|to|over|minus|negative"
    r"|halves|thirds?|quarters?|(fif|six|seven|eigh|nin|ten)ths?)\b|^/"
)
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}(?<!\.\d{{3}})([t ].*)?"
    rf"|\d\d?[-/. ]+(?!mar[gk]|deci){_MONTH}([-/., ]+\d+)?|{_MONTH}[-/. ]+\d+([-/., ]+\d+)?"
)
_PLAIN = re.compile(r"\d*\.?\d*")
_GROUPED = {
    point: re.compile(
        rf"[1-9]\d{{0,2}}([{marks}])(?:\d{{2,3}}\1)*\d{{3}}(?:{re.escape(point)}\d*)?"
    )
    for point, marks in ((".", ", '"), (",", ". '"))
}


@dataclass(frozen=True)
class Numeral:
    """`values` has two items for `8,158`, which is thousands to some and a decimal to others."""

    values: tuple[float, ...]
    is_percent: bool = False
    unit: str = ""


def tidied(typed: str) -> str:
    """Lower case, with ASCII digits and signs. Line breaks stay, as they end a matrix's rows."""
    if not typed.isascii():
        # Marked first, or normalising would turn 10² into 102, and 1½ into 11/2.
        typed = _VULGAR_FRACTION.sub(r" \g<0>", _SUPERSCRIPTS.sub(r"^\g<0>", typed))
        typed = unicodedata.normalize("NFKC", typed).translate(_SIGNS)
        typed = re.sub(r"\d", lambda digit: str(int(digit[0])), typed)
    return re.sub(r"[^\S\n]+", " ", typed).strip().lstrip("'").casefold()


def looks_like_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def read_numeral(text: str) -> Numeral | None:
    """Read tidied text. Of `kappa = 24/49 = 0.49`, the last side counts."""
    if re.search("[<>≤≥≠!]", text):
        return None
    found = _NUMBER.fullmatch(re.split("[=≈∝]", text)[-1].strip().removesuffix("."))
    if not found:
        return None
    unit = found["unit"]
    is_percent = bool(_PERCENT.fullmatch(unit))
    if unit and not is_percent and (not _UNIT.fullmatch(unit) or _NOT_A_UNIT.search(unit)):
        return None
    if found["sign"] and found["late_sign"]:
        return None
    sign = -1 if "-" in (found["sign"], found["late_sign"]) else 1
    values = tuple(
        float(f"{sign * (int(found['whole'] or 0) + top / bottom) * scale:.15g}")
        for scale in [float(f"1e{found['exponent'] or 0}")]
        for top in _decimals(found["top"])
        for bottom in _decimals(found["bottom"] or "1")
        if bottom
    )
    if not values or not all(
        abs(value) < 1e100 for value in values
    ):  # nothing asked for is so large
        return None
    return Numeral(values, is_percent, "" if is_percent else unit)


def _decimals(digits: str) -> list[float]:
    if digits.startswith("-"):
        return [-value for value in _decimals(digits[1:])]
    if _PLAIN.fullmatch(digits):
        return [float(digits)]
    spellings = [
        digits.replace(grouped[1], "").replace(",", ".")
        for pattern in _GROUPED.values()
        if (grouped := pattern.fullmatch(digits))
    ]
    if _PLAIN.fullmatch(with_point := digits.replace(",", ".")):
        spellings.append(with_point)
    return [float(each) for each in dict.fromkeys(spellings)]
