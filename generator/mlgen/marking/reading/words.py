"""A word or short phrase, held against the spellings that are right."""

from mlgen.marking.reading.notation import without_markup
from mlgen.marking.reading.numbers import Reading
from mlgen.marking.vocabulary import portable
from mlgen.model.exercise import Blank
from mlgen.support.typed_text import tidied

NEAR_MISS = "close to the right word, but not the same"
QUOTES_AND_STOP = portable(r"""["'`“”„«»]|[.!।]+(?=["'`“”„«» ]*$)""")
# A minus sign is no hyphen.
HYPHEN = portable(r"(?<=[^\s\d])-|(?<=\d)-(?!\d)")
ARTICLE = portable(r"^(?:an?|the) ")
PUNCTUATION = portable(r"[ ,.;:!?/()\[\]]+")
# What a plural replaces, as in "entropies" and "matrices".
SINGULAR_ENDING = portable(r"(?<=...)(?:y|ix|ex|um|on)$")
SHORTEST_STEM = 3
# The length from which a word may have one typo, and two.
TYPO_LENGTHS = (4, 8)


def read_word(text: str, blank: Blank) -> Reading:
    """Tidied text. Any right spelling reads as the key's own."""
    typed, spellings = _plain(text), plain_spellings(blank)
    if any(_squeezed(typed) & _squeezed(each) for each in spellings):
        return Reading(blank.answer)
    if any(_is_near(typed, ARTICLE.sub("", each)) for each in spellings):
        return Reading(doubt=NEAR_MISS)
    return Reading(ARTICLE.sub("", typed) or None)


def plain_spellings(blank: Blank) -> list[str]:
    """As written and as printed, since the * of A* is no markup."""
    written = (blank.answer, *blank.also)
    plain = (_plain(tidied(text)) for each in written for text in (each, without_markup(each)))
    return list(dict.fromkeys(filter(None, plain)))


def _plain(text: str) -> str:
    return " ".join(HYPHEN.sub(" ", QUOTES_AND_STOP.sub("", text)).split())


def _squeezed(plain: str) -> set[str]:
    return {each.replace(" ", "") for each in (plain, ARTICLE.sub("", plain))}


def _is_near(typed: str, spelling: str) -> bool:
    """Whether some run of the typed words is the spelling, or nearly."""
    words, wanted = PUNCTUATION.split(typed), PUNCTUATION.split(spelling)
    return any(
        _are_alike("".join(words[start : start + length]), "".join(wanted), len(words) == length)
        for length in range(1, len(wanted) + 3)
        for start in range(len(words) - length + 1)
    )


def _are_alike(typed: str, wanted: str, is_whole_answer: bool) -> bool:
    shorter, longer = sorted((typed, wanted), key=len)
    stem = SINGULAR_ENDING.sub("", shorter)
    may_be_stem = len(stem) >= SHORTEST_STEM and (is_whole_answer or shorter == wanted)
    if may_be_stem and longer.startswith(stem):
        return True
    # A prefix, as in "unsupervised", makes another word.
    if longer.endswith(shorter) and len(longer) > len(shorter) + 1:
        return False
    return _differ_by(typed, wanted, sum(len(wanted) >= each for each in TYPO_LENGTHS))


def _differ_by(one: str, other: str, typos: int) -> bool:
    """At most so many letters added, dropped, changed or swapped with the next."""
    while one and one[0] == other[:1]:
        one, other = one[1:], other[1:]
    if not (one and other and typos):
        return max(len(one), len(other)) <= typos
    steps = [(1, 0), (0, 1), (1, 1), *[(2, 2)] * (one[:2] == other[1::-1])]
    return any(_differ_by(one[mine:], other[theirs:], typos - 1) for mine, theirs in steps)
