"""Which of a part's options may be shuffled. In doubt, they keep their order."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from mlgen.questions.own.choices import Choices
from mlgen.text.spans import blanked

_OPTION = r"(?:options?|choices?|answers?|alternatives?|statements?)"
_EARLIER = r"(?:above|below|previous|preceding|foregoing|earlier|others?|rest|listed)"
_COUNT = r"(?:two|three|four|five|[2-5])"
_ORDINAL = r"(?:first|second|third|fourth|fifth|last|1st|2nd|3rd|[45]th)"
# These hold in any order of the options before them.
_ABOUT_THE_OTHERS = re.compile(
    rf"\b(?:all|none|both|neither|either|any|each|one|{_COUNT})(?: {_COUNT})? (?:of )?"
    rf"(?:the {_EARLIER}|these|those|them|the {_OPTION}|above\W*$)"
    rf"|^(?:both|neither|either|none|all)(?: {_COUNT}| {_OPTION})?"
    r"(?: (?:is|are) (?:right|correct|true|wrong|incorrect|false))?\W*$"
    rf"|\b{_OPTION} (?:above|listed)\b|\b(?:every|no)thing above\W*$|^(?:something else|other)\W*$"
    "|[উও]পরের|কোনো?টিই|সবগুল[োি]|সবকটি|উভ",
    re.IGNORECASE,
)
_BY_POSITION = re.compile(
    rf"\bthe (?:former|latter)\b"
    rf"|\b(?:first|last|top|bottom|previous|preceding|next|above) {_COUNT}\b"
    rf"|\b{_ORDINAL}(?:,|,? and|,? or| nor| &) (?:the )?{_ORDINAL}\b"
    rf"|\b(?:{_ORDINAL}|previous|preceding|next) (?:{_OPTION}|one)\b"
    rf"|\bthe {_ORDINAL}(?: only)?\W*$|\b(?:as|like) (?:the )?(?:above|before|previous)\b"
    rf"|^(?:only )?the above\b|\b{_COUNT} above\b|\b[ক-ঙ]\)?(?:,| ও| এবং) \(?[ক-ঙ]\b",
    re.IGNORECASE,
)
_LETTER = r"(?:\b[A-L]\b|\([a-lA-L]\))"
_NAMES_AN_OPTION = re.compile(
    rf"(?i:\b(?:options?|choices?)(?: is| are|:)?) \**(?:{_LETTER}|[b-l]\b|#?[1-9]\b(?![.,]\d))"
    rf"|(?i:\b{_ORDINAL} (?:{_COUNT} )?(?:option|choice)|\boptions? a\b)"
)
_NAMES_A_PLACE = re.compile(
    rf"(?i:\banswers?(?: is| are|:)?) \**(?:{_LETTER}|[b-l]\b|a(?=[.)]|$)|[1-9]\b(?![.,]\d))"
    r"|\([A-L]\)|(?<!\S)\([a-l]\)|^\W*[A-L](?:[.):*]|$)|^\W*[a-l](?:\)|\.?$)"
    r"|\b[A-La-l] (?:is|are) (?:right|wrong|correct|incorrect)\b"
    rf"|(?i:\b{_ORDINAL} answer|\bthe (?:{_ORDINAL}(?: one| {_COUNT})?) (?:is|are)\b)",
    re.MULTILINE,
)


def movable(choices: Choices, question: str, explanations: Sequence[str]) -> list[int]:
    """The first so many, since "None of the above" stays last. None if one is named by place."""
    texts = [re.sub("[*_]", "", _words(each.text)) for each in choices.options]
    free = [place for place, text in enumerate(texts) if not _ABOUT_THE_OTHERS.search(text)]
    explained = [*map(_words, explanations)]
    is_named = (
        any(map(_labels_of(len(texts)).search, texts))
        or any(map(_BY_POSITION.search, texts))
        or any(map(_NAMES_AN_OPTION.search, [_words(question), *texts, *explained]))
        or any(map(_NAMES_A_PLACE.search, explained))
        # After three options, "both" means the last two.
        or (len(free) > 2 and any(re.match(r"(?i)both of the\b", each) for each in texts))
    )
    return [] if choices.keeps_order or is_named or free != [*range(len(free))] else free


def _words(text: str) -> str:
    return blanked(text, "code", "maths")


def _labels_of(count: int) -> re.Pattern[str]:
    """Only the letters that these options have, so that "I and II" is left to the question."""
    last = ascii_lowercase[count - 1]
    letter, number = rf"(?<![\w'’-])\(?[a-{last}]\b\)?", rf"[(#]?[1-{min(count, 9)}]\)?"
    joint = r"(?:,? (?:and|or|nor|but not) |, ?| ?[&+/] ?)"
    return re.compile(
        rf"{letter}{joint}{letter}|\b(?:only|except|but|not|as|like) {letter}(?:[.,;]|$)"
        rf"|^{letter} (?:only|alone)\b|(?<!\S)\([a-{last}]\)|\banswers? (?:{letter}|{number}\b)"
        rf"|^(?:(?:both|only|either|neither) )?{number}(?:{joint}{number})*"
        rf"(?:,? (?:and|or|nor|&) {number}(?: only)?| only)\.?$",
        re.IGNORECASE,
    )
