"""Large print and extra time, from a roster's columns as people type them."""

import re
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from mlgen.model.extra_time import EXAMPLES, find_extra_time, read_extra_time
from mlgen.model.paper import Student
from mlgen.roster.headings import Meaning
from mlgen.spreadsheets import Row
from mlgen.support.errors import MlgenError

_YES = re.compile(r"(y|yes|x|true|1|needed|required|[✓✔☑]\ufe0f?|হ্যাঁ)?")
_NO = re.compile(r"(n|no|none|nil|false|0|n/?a|not (needed|required)|standard|normal|[-–—☐]|না)?")
_LARGE = re.compile(
    r"(larger?|enlarged|big)[ -]?(print|font|type|text)|^large$|\blp\b|\b18[ -]?(pt|point)\b"
    r"|বড় (হরফ|অক্ষর)"
)
_EXTRA = re.compile(r"\b(extra|extended|additional)[ -]time|অতিরিক্ত সময়")
_DENIED = re.compile(rf"no ({_LARGE.pattern}|{_EXTRA.pattern})")
_BETWEEN = re.compile(r"[;|]|,(?!\d)|(?<!\d),|\.(?= [a-z]{3})|[/&+](?! ?(hour|hr|h\b|a\b))| and ")
# Words that change nothing. With any others, "30 min" might be a rest break.
_PLAIN = re.compile(
    r"\b(yes|needs?|needed|requires?|required|with|extra|extended|extensions?|additional|more|time"
    r"|of|on|for|in|all|exams?|tests?|quizzes|papers?|homework|assignments?|deadlines?)\b"
    r"|অতিরিক্ত|সময়|[\W_]"
)
_UNIT = re.compile(r"%|\b(percent|min(ute)?s?|hours|days)\b")


def with_accommodations(
    student: Student, row: Row, header: Row, columns: Mapping[int, Meaning]
) -> tuple[Student, list[str]]:
    """With a note for whatever the row asks for that mlgen does not do."""
    is_large, amounts, notes = False, [], []
    for at, cell in enumerate(row.cells):
        text, meaning = cell.casefold().strip(" .'"), columns.get(at)
        if meaning is None:
            if _LARGE.search(text.replace("lp", "")) or _EXTRA.search(text):
                notes.append(f"'{cell[:60]}' is not used. Head its column Accommodations.")
            continue
        try:
            for piece in _requests(text, header.cell(at).casefold(), meaning):
                time, rest = find_extra_time(_LARGE.sub(" ", piece))
                is_understood = not _PLAIN.sub("", rest)
                has_amount = rest != _LARGE.sub(" ", piece)
                if is_understood and _EXTRA.search(piece) and not has_amount:
                    raise MlgenError(f"'{cell[:60]}' does not say how much. Add {EXAMPLES}.")
                if is_understood and (has_amount or _LARGE.search(piece)):
                    is_large |= bool(_LARGE.search(piece))
                    amounts += [str(time)] * bool(str(time))
                elif meaning is Meaning.ACCOMMODATIONS:
                    notes.append(
                        f"nothing is done about '{piece[:60]}'. mlgen knows 'large print', and "
                        f"extra time such as {EXAMPLES}."
                    )
                else:
                    wanted = "yes or no" if meaning is Meaning.LARGE_PRINT else EXAMPLES
                    raise MlgenError(f"'{cell[:60]}' is not understood. Write {wanted}.")
            extra_time = str(read_extra_time(", ".join(amounts)))
        except MlgenError as error:
            raise MlgenError(f"row {row.number}, under '{header.cell(at)[:40]}': {error}") from None
        student = replace(student, large_print=is_large, extra_time=extra_time)
    return student, [f"Row {row.number}: {note}" for note in notes]


def described(student: Student) -> str:
    time = f"{student.extra_time} extra time" if student.extra_time else ""
    return "; ".join(filter(None, ["large print" * student.large_print, time]))


def _requests(text: str, heading: str, meaning: Meaning) -> Iterator[str]:
    """Each thing that a cell asks for, in words that need no heading."""
    if _NO.fullmatch(text):
        return
    if _YES.fullmatch(text) and meaning is Meaning.LARGE_PRINT:
        yield "large print"
    elif meaning is not Meaning.EXTRA_TIME:
        yield from _pieces(text)
    elif _YES.fullmatch(text) and (time := str(find_extra_time(heading)[0])):
        yield time  # "25% extra time", with a tick for those who have it
    elif re.fullmatch(r"[\d.,]+", text) and "multiplier" in heading:
        yield f"{text}x"
    elif re.fullmatch(r"[\d.,]+", text) and (unit := _UNIT.search(heading)):
        yield f"{text} {unit[0]}"
    else:
        yield from _pieces(text)


def _pieces(text: str) -> list[str]:
    """An amount stays with the words "extra time" beside it."""
    text = re.sub(r"time (and|&) ", "time-and-", text)
    text = re.sub(r"(?<![\w%] )(?<![\w%])\+ ?([\d.,]+ ?%)", r"\1 extra", text)
    text = re.sub(rf"({_EXTRA.pattern}) ?[,+] ?(?=\d)", r"\1 ", text)
    pieces = (each.strip() for each in _BETWEEN.sub("\n", text).split("\n"))
    return [each for each in pieces if not (_NO.fullmatch(each) or _DENIED.fullmatch(each))]
