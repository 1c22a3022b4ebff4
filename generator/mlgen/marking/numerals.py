"""One number, as people type it. Patterns read it; nothing is ever evaluated."""

import re
from dataclasses import dataclass

from mlgen.marking.vocabulary import LETTER, UNITS, WORDS, any_word, portable

_DIGITS = r"[.,]?\d(?:[\d.,']| (?=\d{3}(?!\d)))*"
NUMBER = portable(
    r"^(?:(?:about|around|roughly|approx\.?|approximately|প্রায়) |~ ?)?"
    r"(?P<sign>[-+]?) ?(?:(?P<currency>[$€£¥₹৳]) ?)?(?P<late_sign>-?)"
    r"(?:(?P<whole>\d+) (?=[1-9]\d? ?/))?"
    rf"(?P<top>{_DIGITS})(?: ?/ ?(?P<bottom>-?{_DIGITS}))?"
    r"(?:(?: ?e| ?[x×*·] ?10 ?(?:\^|\*\*) ?)[({]?(?P<exponent>[-+]?\d{1,3})[)}]?)?"
    rf" ?(?P<percent>%|(?:percentage points?|per ?cent|pct|pp|শতাংশ)(?!{LETTER}))?"
    rf" ?(?P<unit>(?![.,])(?:{LETTER}|[$€£¥₹৳°/. ]|(?<={LETTER})-(?={LETTER}))*"
    rf"(?:(?<={LETTER})\^2)?)$"
)
_HEDGE = any_word(WORDS["hedges"] | WORDS["negations"])
NOT_A_UNIT = portable(f"{_HEDGE}|{any_word(WORDS['operations'])}")
BRACKETED = portable(r"\([^()]*\)|\[[^\[\]]*\]")
_UNIT = "|".join(word for unit in UNITS for word in unit.spellings if len(word) > 1)
# What shows that there is another answer before the last equals sign.
OTHER_ANSWER = portable(
    rf"{_HEDGE}|[≤≥≠!?]|[<>]|^-?[\d./]+[,;] "
    rf"|=[^=]*(?:;|,(?!\d)|\band\b|\n ?{LETTER})"
    rf"|(?:^|=) ?-?[\d.,/]+%?\s+(?!(?:{_UNIT})s? ?(?:=|$)){LETTER}[^\s=]* ?(?:=|$)"
)
_MONTH = any_word(WORDS["months"])
DATE = portable(
    r"^(?:\d{1,4}([-/.]) ?\d\d?\1 ?\d{1,4}(?<!\.\d{3})\.?(?:[t ].*)?"
    rf"|(?:\d{{1,4}}[-/. ]*)?{_MONTH}[-/., \d]*|\d\d?(?:-|\. ?){LETTER}{{3,}}[-/., \d]*"
    r"|\d+ ?[年月년월].*|\d+(?::\d\d?){1,2}(?: ?[ap]m)?)$"
)
PLAIN = portable(r"^\d*\.?\d*$")
GROUPED = [
    portable(rf"^[1-9]\d{{0,2}}([{marks}])(?:\d{{2,3}}\1)*\d{{3}}(?:[{point}]\d*)?$")
    for point, marks in ((".", ", '"), (",", ". '"))
]
LONGEST_NUMBER = 120


@dataclass(frozen=True)
class Numeral:
    """`values` has two items for `8,158`, which is thousands to some and a decimal to others."""

    values: tuple[float, ...]
    is_percent: bool = False
    unit: str = ""

    @property
    def plain_values(self) -> tuple[float, ...]:
        if self.is_percent:
            return tuple(without_noise(value / 100) for value in self.values)
        return self.values


def without_noise(value: float) -> float:
    return float(f"{value:.15g}")


def holds_other_answer(working: str) -> bool:
    """Whether the text before a result hedges it, as `x = 0.4 or x` does before `= 0.5`."""
    return bool(OTHER_ANSWER.search(BRACKETED.sub("", working.replace("≈", "="))))


def read_numeral(text: str) -> Numeral | None:
    """Read tidied text. Of `kappa = 24/49 = 0.49`, the last side counts."""
    if len(text) > LONGEST_NUMBER:
        return None
    *working, result = re.split("[=≈∝]", text)
    if working and holds_other_answer("=".join(working)):
        return None
    found = NUMBER.match(result.strip().removesuffix("."))
    if not found or (found["sign"] and found["late_sign"]):
        return None
    unit = f"{found['currency'] or ''} {found['unit']}".strip()
    if unit and NOT_A_UNIT.search(unit):
        return None
    sign = -1 if "-" in (found["sign"], found["late_sign"]) else 1
    scale = sign * float(f"1e{found['exponent'] or 0}")
    values = tuple(
        without_noise((int(found["whole"] or 0) + top / bottom) * scale)
        for top in _decimals(found["top"])
        for bottom in _decimals(found["bottom"] or "1")
        if bottom
    )
    # Nothing asked for is so large.
    if not values or not all(abs(value) < 1e100 for value in values):
        return None
    return Numeral(values, bool(found["percent"]), unit)


def _decimals(digits: str) -> list[float]:
    if digits.startswith("-"):
        return [-value for value in _decimals(digits[1:])]
    if PLAIN.fullmatch(digits):
        return [float(digits)]
    spellings = [
        digits.replace(grouped[1], "").replace(",", ".")
        for pattern in GROUPED
        if (grouped := pattern.fullmatch(digits))
    ]
    if PLAIN.fullmatch(with_point := digits.replace(",", ".")):
        spellings.append(with_point)
    return [float(each) for each in dict.fromkeys(spellings)]
