"""Which blank a column's heading stands for, and whether it asks for the paper."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from string import ascii_lowercase

from mlgen.languages import languages
from mlgen.roster.headings import heading_key
from mlgen.support.typed_text import tidied

# Listed, since any word would let in "Points 1a" and "Room 2b".
_QUESTION = (
    "q|qn|question|e|ex|exercise|p|prob|problema?|part|task|answer|ans|pregunta|ejercicio|respuesta"
    "|aufgabe|aufg|frage|übung|antwort|exercice|problème|réponse|quest[aã]o|pergunta|exerc[ií]cio"
    "|domanda|esercizio|vraag|opgave|oppgave|uppgift|fråga|tehtävä|zadanie|pytanie|otázka|úloha"
    "|feladat|soru|soal|câu|bài|вопрос|задача|задание|питання|завдання|ερώτηση|άσκηση|سؤال|السؤال"
    "|שאלה|प्रश्न|প্রশ্ন|অনুশীলনী|第|问题|問題|問|题|문제"
)
_EXERCISE = rf"(?:(?:{_QUESTION})[ .#_]{{0,2}})?0*(?P<exercise>\d{{1,3}})[题題]?"
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_INDEX = "|".join((r"\d\d?", *_ROMAN))
_COLUMN = re.compile(
    # In "1. A coin is tossed", the A is a word.
    rf"{_EXERCISE}(?:[ ._-]?[(\[]?|[.,:)]? [(\[]|[.)] (?=.(?:[):.]|$))|[.,:]? part \(?)"
    r"(?P<part>[a-z])[)\]]?"
    r"(?:[._](?P<dotted>\d{1,3})"
    rf"|[ ._-]?(?P<loose>[(\[](?:{_INDEX})[)\]]|(?:{_INDEX})(?=:|\)|$)))?"
    r"(?P<title>[\s.:)(\[,-].*)?",
    re.DOTALL,
)
# Canvas puts its own number before a question's text.
_CANVAS_NUMBER = re.compile(r"^\d+: ")
_ABOUT_AN_ANSWER = (
    "accept|scores?|points?|pts|marks?|grade|feedback|comments?|correct|key|puntuación|puntos"
    "|comentarios|punkte|punktzahl|kommentar|commentaires?|note|pontuação|comentários|punteggio"
    "|баллы|отзыв"
)
_NO_ANSWER = re.compile(
    rf".*\[({_ABOUT_AN_ANSWER})\]|[ .(-]+({_ABOUT_AN_ANSWER})[?)]?", flags=re.DOTALL
)
_VERSION = (
    "paper|versions?|versao|versione|versie|wersja|verze|variante?|wariant|вариант|варіант|версия"
    "|sujet|版本|试卷|試卷|সেট|সংস্করণ"
)
_EXAM = "exam|test|quiz|question|paper|klausur|prufungs|examen|prova"
_PAPER = re.compile(
    rf"(your)?({_EXAM})?({_VERSION}|set|booklet)(code|letter|version|id|no|number)?"
    rf"((of|de|del|du|da|der)(the|l|la)?({_EXAM}))?|({_EXAM})(form|code|gruppe)|form(code|letter)"
    rf"|(which|what|welche|que|quelle?|qual)({_EXAM})?({_VERSION}|form|set)"
    r"((did|do|have|are|is|was|were|of|hast|haben|hatte|te|le|tienes|avez|as|voce).*)?"
    rf"|(code|letter)(printed)?(on|of)(your|the)({_EXAM})+"
)
# A version in some countries, and a class in others.
_PAPER_OR_CLASS = re.compile("form|gruppe|grupa|modelo|tipo|fila|serie")


def column_named(heading: str) -> str | None:
    """`1b.2` for headings such as `Q1(b).2: the second moment`."""
    text = _plain(heading)
    found = _COLUMN.fullmatch(_CANVAS_NUMBER.sub("", text)) or _COLUMN.fullmatch(text)
    if not found or _NO_ANSWER.fullmatch(found["title"] or ""):
        return None
    index = (found["dotted"] or found["loose"] or "").strip("()[]")
    number = _ROMAN.index(index) + 1 if index in _ROMAN else index and int(index)
    return found["exercise"] + found["part"] + (f".{number}" if index else "")


def exercise_named(heading: str) -> str | None:
    """`2` for headings such as `Q2` and `Exercise 2: the proof`."""
    found = re.fullmatch(rf"{_EXERCISE}(?:\.0|[.)]|[.):] \D.*)?", _plain(heading), re.DOTALL)
    return found["exercise"] if found else None


def answer_columns(headings: Sequence[str]) -> dict[int, str]:
    """By position. The headings around one settle what it alone cannot."""
    named = {at: name for at, heading in enumerate(headings) if (name := column_named(heading))}
    # In any language, a Google quiz repeats a title with "[Score]" and "[Feedback]" after it.
    titles = {headings[at] for at in named}
    named = {at: name for at, name in named.items() if not _is_added(headings[at], titles)}
    blanks = Counter(name.partition(".")[0] for name in named.values())
    for at, name in named.items():
        part = name.partition(".")[0]
        if blanks[part] == 1 and re.search(r" [(\[]\d+[)\]]", headings[at]):  # its points
            named[at] = part
    return named


def joined_headings(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """One row of headings from `Exercise 1` above `a` and `b`, which it is merged across."""
    joined, exercise = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        if above:
            found = re.fullmatch(rf"{_EXERCISE}([:. ].*)?", _plain(above), re.DOTALL)
            exercise = found["exercise"] if found and not column_named(above) else ""
        is_part = exercise and column_named(f"{exercise} {below}")
        joined.append(f"{exercise} {below}" if is_part else below or above)
    return joined


def paper_columns(headings: Sequence[str], columns: Sequence[Sequence[str]]) -> list[int]:
    """Those that hold a version or a paper's code, with codes first."""
    keys = [heading_key(re.sub(r"\(.*\)", "", heading[:200])) for heading in headings]
    found = [at for at, key in enumerate(keys) if _PAPER.fullmatch(key)]
    return sorted(found, key=lambda at: "code" not in keys[at]) or [
        at
        for at, key in enumerate(keys)
        if _PAPER_OR_CLASS.fullmatch(key) and _letters(columns[at])
    ]


def _letters(cells: Sequence[str]) -> bool:
    return sum(bool(re.fullmatch(r"(\w+ )?\(?[^\W\d]\)?", cell)) for cell in cells) > len(cells) / 2


def _is_added(heading: str, titles: set[str]) -> bool:
    found = re.fullmatch(r"(.*?) ?\[\D+\]", heading, re.DOTALL)
    return bool(found and found[1] in titles)


def _plain(heading: str) -> str:
    """With the part's letter in English. A word before the number keeps its own letters."""
    word, *rest = re.split(r"(?=\d)", tidied(heading[:500]), maxsplit=1)
    text = "".join(rest)
    for language in () if text.isascii() else languages():
        text = text.translate(str.maketrans(language.letters, ascii_lowercase))
    return word + text
