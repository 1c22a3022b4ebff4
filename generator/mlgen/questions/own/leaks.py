"""Refusing what looks meant for the key, where students would see it."""

import re

from mlgen.questions.own.passage import FENCES, Passage
from mlgen.text.spans import spans

_KEY_WORD = (
    r"(?:(?:The )?(?:[Mm]odel|[Ss]ample|[Cc]orrect|[Rr]ight|[Ww]orked|[Ff]inal|[Ee]xpected) )?"
    r"(?i:answers?(?: key)?|ans|solutions?|soln?|rubric|mark(?:ing)? (?:scheme|guide)|explanation"
    r"|(?:notes? (?:for|to) (?:the )?(?:marker|grader|TA)s?|(?:marker|grader)['’]?s? notes?)"
    r"|feedback|সমাধান|উত্তর)(?: (?:(?:to|for) )?(?:part )?\(?[a-z1-9]\)?)?"
)
_MARKS = r"[>#*_(\[\t \xa0•-]{0,20}+"
_CAPITAL = r"(?![a-z])"
# Words, and not a line or a box for the student to write on.
_THEN_WORDS = r"[*_]*+\s*+(?![_….]{3}|\\_|☐)\S"
_PUT_AWAY = "Put a heading such as ## Solution above it, or reword the line."
_COMMENT = "Write a comment between <!-- and -->."
_IN_WORDS = {
    rf"(?:^{_MARKS}{_CAPITAL}|(?:\A\s*+|\n\n){_MARKS})(?P<at>{_KEY_WORD})"
    rf"[*_]*+(?: ?[:=–—]| -|\.(?=[*_ ])){_THEN_WORDS}": _PUT_AWAY,
    rf"^{_MARKS}{_CAPITAL}(?P<at>{_KEY_WORD})[*_\] ]*+\n\s*+(?![_….]{{3}}|\\_)\S": _PUT_AWAY,
    rf"(?:[.?!] {{1,3}}[*_]{{0,3}}{_CAPITAL}|[(\[])(?P<at>{_KEY_WORD})"
    rf"[*_]*+:{_THEN_WORDS}": _PUT_AWAY,
    r"(?i)(?P<at>^exsolution:|(?:^:::|^!!!|^\?\?\?|\[!|<summary>)\W{0,5}"
    r"(?:show )?(?:solution|answer))": _PUT_AWAY,
    r"^[>\t ]*+(?P<at>(?:(?:[-*+•]|\w{1,2}[.)])\s{0,4})?(?:\[ ?[xX✓✔] ?\](?!\()|[☑☒✅]) "
    r"|\*[a-hA-H][.)] [^*\n]*$)|(?P<end>[✓✔]|\((?i:correct)\)) *$": (
        "Put the options under a heading ## Answer, each as - [ ] or - [x]."
    ),
    r"^ *(?P<at>\[(?://|comment)\]:|%%|% ?(?!of )[A-Za-z]|// |\{#)": _COMMENT,
}
_PATTERNS = {re.compile(each, re.MULTILINE): advice for each, advice in _IN_WORDS.items()}
_IN_CODE = re.compile(r"# *BEGIN (?:SOLUTION|HIDDEN TESTS)")


def refuse_key_text(shown: Passage) -> None:
    if found := _IN_CODE.search(shown.text):
        raise _leak(shown, found.start(), "Move that code under ## Solution.")
    words = _words_of(shown.text)
    for pattern, advice in _PATTERNS.items():
        if found := pattern.search(words):
            raise _leak(shown, found.start(found.lastgroup or 0), advice)


def _words_of(text: str) -> str:
    """Without formulas and code. Text that is only indented may be neither."""
    pieces, place = [], 0
    for start, end, kind in spans(text):
        if kind != "code" or text[start:end].lstrip().startswith(("`", *FENCES)):
            pieces += [text[place:start], re.sub(r"[^\n]", "·", text[start:end])]
            place = end
    return "".join([*pieces, text[place:]])


def _leak(shown: Passage, offset: int, advice: str) -> Exception:
    seen = shown.text[offset : offset + 30].partition("\n")[0].strip()
    return shown.at(offset).error(f"students would see '{seen}', which looks private. {advice}")
