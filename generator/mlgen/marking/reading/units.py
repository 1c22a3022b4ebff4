"""What the words after a number do to it, by what the question itself says."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from mlgen.marking.numerals import NOT_A_UNIT
from mlgen.marking.vocabulary import LETTER, UNITS, WORDS, Unit, any_word, portable
from mlgen.model.exercise import Blank
from mlgen.support.typed_text import tidied

_PER = any_word(["per", "a", "an", "each", "every", "one", "প্রতি", "এক"])
# A word, and whether "per" comes before it.
TERM = portable(rf"(/ ?|{_PER} )?((?:°|{LETTER})+|[$€£¥₹৳/])")
# Joins "kilowatt-hours" into one word, and takes off plural and case endings.
ENDING = portable(
    rf"(?<=watt)[- ](?=hour)|(?<=ওয়াট)[- ](?=ঘণ্টা)|(?:(?<=[a-z]{{3}})s|ের|ে|(?<=া)য়)(?!{LETTER})"
)
_MATHS = re.compile(r"(?<!\\)\$\$?(.+?)(?<!\\)\$\$?", re.DOTALL)
_TEX_WORDS = re.compile(r"\\text\{([^{}]*)\}")
_ORDINAL = re.compile(r"(?<!per )\bsecond\b")
# A lone letter is a symbol, as in "t =" and "f(t)", unless it stands where a unit does.
_LETTER_AS_UNIT = re.compile(r"(?:(?<!\b\w)[(\[]|\bin |# )([a-z])\b")
_WORD = rf"(?:°|{LETTER})+(?:-hours|-ঘণ্টা{LETTER}*)?"
_STATED = portable(
    rf"(?:\bin|\bhow many|\bnumber #? ?of(?: whole)?|কত) ({_WORD})(?! [\d#])|\(({_WORD})\)"
    rf"|(?<!প্রতি )(?<!এক )(?<!{LETTER})({_WORD})(?:(?<=ে)(?!{LETTER})|(?<=ায়)| একক|-তে)"
)
_COUNTED = portable(
    rf"\b([a-z]{{3,}}s)\b|(?:টি|জন|গুলো) ({LETTER}{{2,}})|({LETTER}{{2,}})(?:-এর|-র)? সংখ্যা"
)
_ASKS_FOR_PERCENT = portable(
    r"(?<![\d$\\])(?<!\d )(?<!not )(?<!not a )(?<!not as a )(?<!not in )(?<!rather than )"
    r"(?:\\?%|per ?cent(?!ile)|শতাংশ(?!ে? নয়)|শতকরা)"
)
_SIZES = [unit for unit in UNITS if unit.quantity == "size"]
_MONEY = [unit for unit in UNITS if unit.quantity == "money"]
# Where two share a spelling the later has it, so that "m" is a metre.
_UNIT_OF = {ENDING.sub("", word): unit for unit in UNITS for word in unit.spellings}


class Question(NamedTuple):
    label: str
    prompt: str
    statement: str


@dataclass(frozen=True)
class Allowed:
    """The words that may follow one blank's number."""

    # What each multiplies the number by. "/second" stands for "per second".
    factors: dict[str, float]
    nouns: frozenset[str]
    # 1,000,000 if the answer is asked for in millions.
    size: float

    def factor_of(self, words: str) -> float | None:
        """None if any of them may change the number in a way that cannot be told."""
        product = 1.0
        for per, word in _terms(words):
            if per + word in self.factors:
                product *= self.factors[per + word]
            elif word not in self.nouns and word not in WORDS["nouns"]:
                return None
        return None if words.endswith("^2") and product != 1 else product


def asks_for_percent(blank: Blank, prompt: str) -> bool:
    return bool(_ASKS_FOR_PERCENT.search(tidied(f"{blank.label} {prompt}")))


@lru_cache(maxsize=1024)
def prose_of(markdown: str) -> str:
    """Tidied, with # for each formula, as its letters are no words."""
    text = _MATHS.sub(lambda found: " ".join(["#", *_TEX_WORDS.findall(found[1])]), markdown)
    return tidied(text.replace("\n", " ").replace("*", ""))


@lru_cache(maxsize=1024)
def allowed_after(question: Question) -> Allowed:
    label, prompt, statement = (_ORDINAL.sub("", prose_of(each)) for each in question)
    whole = f"{label} . {prompt} . {statement}"
    symbols = set(ascii_lowercase) - set(_LETTER_AS_UNIT.findall(label))
    in_label = _units(word for per, word in _terms(label) if not per and word not in symbols)
    in_prompt = _stated_units(prompt)
    mentioned = _units(word for _, word in _terms(whole) if len(word) > 1 or not word.isalpha())
    asked = in_label or in_prompt
    sizes = [unit for unit in asked if unit in _SIZES]
    factors: dict[str, float] = {}
    if not sizes and not mentioned.intersection(_SIZES):
        factors |= {word: unit.size for word, unit in _UNIT_OF.items() if unit in _SIZES}
    if not asked and not mentioned.intersection(_MONEY):
        factors |= {word: 1 for unit in _MONEY for word in _spellings(unit)}
    elsewhere = [_stated_units(statement), mentioned - _rates(whole)]
    for unit in _sole_of_each_quantity([asked] if asked or _rates(prompt) else elsewhere):
        # A size word in the statement, such as "in thousands", need not be this blank's.
        if asked or unit not in _SIZES:
            factors |= _conversions(unit) if in_label else dict.fromkeys(_spellings(unit), 1)
    for unit in _sole_of_each_quantity(map(_rates, (label, prompt, statement))):
        factors |= {f"/{word}": 1 for word in _spellings(unit) if unit not in _SIZES}
    return Allowed(factors, _nouns(label, whole), sizes[0].size if len(sizes) == 1 else 1)


def _terms(text: str) -> list[tuple[str, str]]:
    return [("/" if per else "", word) for per, word in TERM.findall(ENDING.sub("", text))]


def _units(words: Iterable[str]) -> set[Unit]:
    return {_UNIT_OF[word] for word in words if word in _UNIT_OF}


def _stated_units(text: str) -> set[Unit]:
    """Those that something is said to be in, as against "hour" in "the hour of the day"."""
    return _units(ENDING.sub("", "".join(groups)) for groups in _STATED.findall(text))


def _rates(text: str) -> set[Unit]:
    return _units(word for per, word in _terms(text) if per)


def _sole_of_each_quantity(nearest_first: Iterable[set[Unit]]) -> Iterator[Unit]:
    """The nearest text to name a quantity settles its unit, or leaves it open by naming two."""
    settled: set[str] = set()
    for units in nearest_first:
        quantities = [unit.quantity for unit in units if unit.quantity not in settled]
        yield from (unit for unit in sorted(units) if quantities.count(unit.quantity) == 1)
        settled.update(quantities)


def _spellings(unit: Unit) -> list[str]:
    return [ENDING.sub("", word) for word in unit.spellings]


def _conversions(asked: Unit) -> dict[str, float]:
    others = [asked] if asked in _MONEY else [u for u in UNITS if u.quantity == asked.quantity]
    return {word: unit.size / asked.size for unit in others for word in _spellings(unit)}


def _nouns(label: str, whole: str) -> frozenset[str]:
    words = {*label.split(), *map("".join, _COUNTED.findall(whole))}
    stems = {stem for word in words if not NOT_A_UNIT.search(word) for _, stem in _terms(word)}
    return frozenset(stem for stem in stems - _UNIT_OF.keys() if len(stem) > 1)
