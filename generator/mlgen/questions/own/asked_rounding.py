"""The rounding that a question's words ask for, which its answer must then accept."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from mlgen.solver.numbers import as_decimal, round_places, round_significant

_COUNTS = "zero one two three four five six seven eight nine".split()  # noqa: SIM905
_NEAREST = {"whole": 0, "integer": 0, "unit": 0, "ten": -1, "hundred": -2, "thousand": -3}
_NEAREST |= {"tenth": 1, "hundredth": 2, "thousandth": 3, "million": -6}
_CURRENCY = r"(?:dollars?|euros?|pounds?|taka|rupees?|usd|eur|gbp)\b"
_UNITS = (
    r"(?:milli)?second|minute|hour|day|week|month|year|degree|\w*(?:metre|meter|gram)|[ckm]m|kg"
)
_ASKED = re.compile(
    rf"(?<![\w.])(?P<count>\d|a(?: single)?|no|{'|'.join(_COUNTS)})[ -]?"
    r"(?:(?P<figures>sig(?:nificant|\.)?[ -]?(?:fig|digit)|s\.? ?f\b)"
    r"|(?<!a )decimal|decimal place|d\.? ?p\b|(?:places?|digits?) (?:of|after the) decimal)"
    rf"|to (?:the )?nearest (?:(?P<size>0?\.0*1|10*)(?!\d)|(?P<word>{'|'.join(_NEAREST)})\b)?"
    r"(?: of an?)? ?(?:(?P<percent>%|per ?cent)|(?P<cent>cent\b|penny)"
    rf"|(?P<money>{_CURRENCY})|(?P<unit>{_UNITS})\b)?"
    r"|(?P<whole>round(?:ed)? (?:\w+ ){0,2}to (?:an? )?(?:whole number|integer))"
)
_ABOUT_THE_DATA = re.compile(
    r"\b(?:is|are|was|were|been) (?:\w+ )?(?:rounded|measured|recorded|given|shown|reported|stored)"
    r"|\b(?:measured|recorded|intermediate)\b|\bnot round"
)
_INSTRUCTS = re.compile(
    r"\b(?:answers?|results?|give|round|report|express|state|write|find|compute|calculate|what|how"
    r"|estimate|evaluate|use|work)\b|\?"
)
_IN_MONEY = re.compile(rf"[$€£৳]|\b{_CURRENCY}")
_AN_AMOUNT = re.compile(r"\b(?:costs?|price|profit|revenue|pay\w*|fee|bill|sav(?:e|ings?)|spend)\b")
_NO_AMOUNT = re.compile(
    r"probabilit|chance|proportion|fraction|share|ratio\b|how many|per ?cent|statistic|score"
    r"|threshold|gradient|variance"
)


class Rounding(NamedTuple):
    digits: int
    of: Literal["places", "figures", "money", "percent"] = "places"

    def applied(self, value: Fraction) -> Fraction:
        rounder = round_significant if self.of == "figures" else round_places
        return Fraction(rounder(value, self.digits))

    def half_unit(self, near: float) -> float:
        leading = as_decimal(near).adjusted() + 1 if self.of == "figures" else 0
        return 0.5 * 10.0 ** (leading - self.digits)


class Wording(NamedTuple):
    """`labels` are those of the part's numbers, each with its unit."""

    story: str
    prompt: str
    labels: Sequence[str]

    def rounding(self, place: int, answer: float) -> Rounding | None:
        """What the box's label asks for, or else its part, or else the story."""
        is_percent = bool(re.search(r"%|per ?cent", self._about(place)))

        def suits(asked: Rounding) -> bool:
            """A story speaks of all its parts, and "whole numbers" is not said of a probability."""
            is_of_kind = {"money": self.is_money(place), "percent": is_percent}.get(asked.of, True)
            return is_of_kind and (asked.digits > 0 or abs(answer) >= 1)

        shared = [
            each
            for clause, each in _roundings(self.story, must_instruct=True)
            if self._is_for(place, clause) and (not self.prompt or suits(each))
        ]
        own = [each for clause, each in _roundings(self.prompt) if self._is_for(place, clause)]
        if len(own) == len(self.labels) > 1:
            own = [own[place]]
        if not (found := [x for _, x in _roundings(self.labels[place])] or own or shared):
            return None
        # Of several, the one for this kind of number, or else the finest.
        asked = max(found, key=lambda each: (each.of in ("money", "percent"), each.digits))
        is_share = asked.of == "percent" and abs(answer) <= 1 and "%" not in self.labels[place]
        is_share = is_share and not re.search(r"as a per|in per|what per", self._about(place))
        return Rounding(asked.digits + 2) if is_share else asked

    def is_money(self, place: int) -> bool:
        label, about = self.labels[place].lower(), self._about(place)
        if _IN_MONEY.search(re.sub(r"(?<!\\)\$", "", label)):
            return True
        if _NO_AMOUNT.search(about):
            return False
        has_prices = re.search(rf"[$€£৳] ?\d[\d.,]*+(?![$\\^_])|{_CURRENCY}", self._all)
        return bool(
            re.search(rf"\bin {_CURRENCY}", about) or (has_prices and _AN_AMOUNT.search(about))
        )

    @property
    def _all(self) -> str:
        return f"{self.story} {self.prompt}".lower()

    def _about(self, place: int) -> str:
        """The words that say what the box holds."""
        asked = "" if self.labels[1:] else self.prompt or self.story
        sentences = [each for each in _sentences(asked) if _INSTRUCTS.search(each)]
        return " ".join([_plain(self.labels[place]), *(sentences or [_plain(asked)])])

    def _is_for(self, place: int, clause: str) -> bool:
        """Unless the clause names only other boxes."""
        names = [set(re.findall(r"[a-z]{2,}", each.lower())) for each in self.labels]
        common = set.intersection(*names) | {"the", "of", "to", "text"}
        named = [bool((each - common) & set(re.findall(r"\w+", clause))) for each in names]
        return named[place] or not any(named)


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[*_${}\\]", "", text.lower()).split())


def _sentences(text: str) -> list[str]:
    pieces = re.split(r"(?<=[.?!])\s+(?=[A-Z])|\n\s*\n", text)
    return [*map(_plain, pieces)]


def _roundings(text: str, must_instruct: bool = False) -> Iterator[tuple[str, Rounding]]:
    """Each with the words that lead up to it."""
    for sentence in _sentences(text):
        start, instructs = 0, _INSTRUCTS.search(sentence) or sentence.startswith(("(", "to "))
        for found in _ASKED.finditer(sentence):
            clause, start = sentence[start : found.start()], found.end()
            is_data = _ABOUT_THE_DATA.search(clause) and "answer" not in clause
            if (instructs or not must_instruct) and not is_data and (asked := _rounding(found)):
                yield clause, asked


def _rounding(found: re.Match[str]) -> Rounding | None:
    if count := found["count"]:
        words = {"a": 1, "a single": 1, "no": 0} | {x: n for n, x in enumerate(_COUNTS)}
        digits = words[count] if count in words else int(count)
        if found["figures"]:
            return Rounding(digits, "figures") if digits else None
        return Rounding(digits)
    word = found["word"] or ""
    places = (
        -as_decimal(Fraction(found["size"])).adjusted() if found["size"] else _NEAREST.get(word)
    )
    if found["percent"]:
        return Rounding(places or 0, "percent")
    if found["cent"] or found["money"]:
        return Rounding((places or 0) + 2 * bool(found["cent"]), "money")
    if places is None:
        return Rounding(0) if found["unit"] or found["whole"] else None
    return Rounding(places)
