"""Options to tick, each of any length and with its own feedback."""

import re
from dataclasses import dataclass, field, replace
from string import ascii_lowercase
from textwrap import dedent

from mlgen.questions.own.passage import Passage
from mlgen.text.spans import blanked

MOST_OPTIONS = 12

_OPTION = re.compile(r"\s*(?:(?:[-*+•]|\d+[.)])\s*)?\[(\s?|\s?[xX]\s?)\](?!\()\s*")
_FEEDBACK = re.compile(
    r"\s*(?:[-*+>] )?[*_]{0,2}(?:feedback|why|explanation|reason)[*_]{0,2}:[*_]{0,2}(?:\s+|$)",
    re.IGNORECASE,
)
_FOR_THE_KEY = re.compile(
    r"\s# (?!of )|[✓✔✅]|(?:\(|<-+ ?|← ?)(?:correct|right|wrong)(?: answer)?\)?$", re.IGNORECASE
)
_OWN_LETTER = re.compile(r"\(?([a-lA-L])[.)] +(?=\S)")
AS_WRITTEN = "as written"
_REMARKS = ("tick all", "keep order")


@dataclass(frozen=True)
class Choices:
    options: list[Passage]
    right: list[int]
    is_several: bool
    keeps_order: bool
    # By the option's place in the file.
    feedback: dict[int, Passage] = field(default_factory=dict)


def has_options(body: Passage) -> bool:
    return any(map(_OPTION.match, blanked(body.text, "code", "maths").split("\n")))


def read_choices(remark: Passage, body: Passage) -> Choices:
    said = [each.strip() for each in remark.text.lower().split(",") if each.strip()]
    if set(said) - {*_REMARKS, AS_WRITTEN}:
        raise remark.error(f"in these brackets, write {' or '.join(_REMARKS)}.")
    options, right, feedback = _pieces(body)
    if empty := [each for each in options if not each.text]:
        raise empty[0].error("this option is empty. Write it after the brackets.")
    letters = [found for each in options if (found := _OWN_LETTER.match(each.text))]
    # The paper letters them, and the teacher's solution may use those letters.
    if is_lettered := [each[1].lower() for each in letters] == [*ascii_lowercase[: len(options)]]:
        pairs = zip(options, letters, strict=True)
        options = [replace(each, text=each.text[letter.end() :]) for each, letter in pairs]
    if not right or not 2 <= len({each.text for each in options}) == len(options) <= MOST_OPTIONS:
        raise options[0].error(
            f"give 2 to {MOST_OPTIONS} different options, and mark one with [x]."
        )
    is_several = len(right) > 1 or "tick all" in said
    return Choices(options, right, is_several, is_lettered or "keep order" in said, feedback)


def _pieces(body: Passage) -> tuple[list[Passage], list[int], dict[int, Passage]]:
    """The options, the places of the right ones, and the feedback."""
    options, right = list[tuple[Passage, list[str]]](), list[int]()
    feedback, rest = dict[int, tuple[Passage, list[str]]](), list[str]()
    bare = blanked(body.text, "code", "maths").split("\n")
    for offset, (text, words) in enumerate(zip(body.text.split("\n"), bare, strict=True)):
        line, last = Passage(body.file, body.line + offset, text), len(options) - 1
        if found := _OPTION.match(words):
            right += [len(options)] if found[1].strip() else []
            options.append((replace(line, text=text[found.end() :]), rest := []))
        elif options and last not in feedback and (found := _FEEDBACK.match(words)):
            feedback[last] = replace(line, text=text[found.end() :]), (rest := [])
        elif text.strip() and not (options and (text[0].isspace() or not words.strip("· "))):
            raise line.error(
                "start each option with - [ ], or with - [x] if it is right. Indent its further "
                "lines, and put an explanation under ## Solution."
            )
        else:
            rest.append(text)
        if len(options) - 1 not in feedback and (found := _FOR_THE_KEY.search(words.rstrip())):
            raise line.error(
                f"students would see '{text[found.start() :].strip()[:40]}'. Put it on the next "
                "line, indented, after `Feedback:`."
            )
    return (
        [_whole(*each) for each in options],
        right,
        {place: _whole(*each) for place, each in feedback.items()},
    )


def _whole(first: Passage, rest: list[str]) -> Passage:
    text = "\n".join([first.text, dedent("\n".join(rest))]).rstrip()
    kept = text.lstrip("\n")
    return Passage(first.file, first.line + len(text) - len(kept), kept)
