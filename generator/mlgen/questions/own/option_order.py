"""Which of a part's options may be shuffled."""

import re
from collections.abc import Sequence

from mlgen.questions.own.choices import Choices
from mlgen.text.spans import blanked

_ABOUT_THE_OTHERS = re.compile(
    r"\b(?:all|none|both|neither|any|one|two) of "
    r"(?:the (?:above|below|others|preceding)|these|them)\b"
    r"|^(?:both|neither|none|all)\W*$|\b(?:options?|answers|choices?) above\b",
    re.IGNORECASE,
)
_LETTER = r"(?:\b[A-L]\b|\([a-lA-L]\))"
_NAMES_LETTERS = re.compile(rf"{_LETTER}(?:,|,? and|,? or| nor| &) {_LETTER}|^Only {_LETTER}")
_NAMES_A_PLACE = re.compile(
    rf"(?i:\b(?:options?|choices?|answers?)(?: is| are|:)?) \**(?:{_LETTER}|[1-9]\b(?![.,]\d))"
    rf"|\([A-L]\)|^\W*[A-L](?:[.):*]|$)|\b[A-L] (?:is|are) (?:right|wrong|correct|incorrect)\b"
    r"|(?i:\b(?:first|second|third|fourth|last) (?:option|choice|answer))",
    re.MULTILINE,
)


def movable(choices: Choices, explanations: Sequence[str]) -> list[int]:
    """The first so many, since "None of the above" stays last. None if one is named by place."""
    texts = [blanked(each.text, "code", "maths") for each in choices.options]
    free = [place for place, text in enumerate(texts) if not _ABOUT_THE_OTHERS.search(text)]
    is_named = any(map(_NAMES_LETTERS.search, texts)) or any(
        _NAMES_A_PLACE.search(blanked(each, "code", "maths")) for each in explanations
    )
    return [] if choices.keeps_order or is_named or free != [*range(len(free))] else free
