"""Finding the file and line of an author's mistake."""

import re
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import SequenceMatcher
from pathlib import Path

from mlgen.support.errors import FamilyError, MlgenError


@contextmanager
def locating_errors(folder: Path) -> Iterator[None]:
    """Whatever a family's code raises becomes a message with its place."""
    try:
        yield
    except MlgenError:
        raise
    except Exception as error:
        raise FamilyError(described(error, folder)) from error


@contextmanager
def placing_formulas(sources: Sequence[Path]) -> Iterator[None]:
    """A formula that cannot be typeset is found long after it was read; say where it came from."""
    try:
        yield
    except FamilyError as error:
        raise FamilyError(f"{likeliest_place(str(error), sources)}: {error}") from None


def described(error: Exception, folder: Path) -> str:
    """The error, with the last line of the family's own code that it passed through."""
    if isinstance(error, MlgenError):
        return str(error)
    if "null bytes" in str(error):
        return f"{folder}: a .py file is not UTF-8 text. Save it as UTF-8."
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).parent == folder]
    place = f"{own[-1].filename}, line {own[-1].lineno}" if own else folder
    is_division = isinstance(error, ZeroDivisionError)  # Fraction's own message is its repr
    return f"{place}: {type(error).__name__}: {'division by zero' if is_division else error}"


def likeliest_place(printed: str, sources: Sequence[Path]) -> str:
    """The line that has the longest stretch in common with some printed text."""
    matcher = SequenceMatcher(autojunk=False)
    matcher.set_seq2(_without_digits(printed))

    def overlap(line: str) -> int:
        matcher.set_seq1(_without_digits(line))
        return matcher.find_longest_match().size

    lines = (
        (overlap(line), f"{path}, line {number}")
        for path in sources
        for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1)
    )
    return max(lines, key=lambda each: each[0])[1]


def _without_digits(text: str) -> str:
    return re.sub(r"\d", "0", text)
