"""A piece of a question file that knows its line, so that an error can name it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from textwrap import dedent

from mlgen.support.errors import MlgenError

FENCES = ("```", "~~~")
_LONGEST_LINE = 4000


@dataclass(frozen=True)
class Passage:
    """`line` is the number of its first line."""

    file: str
    line: int
    text: str = ""

    def error(self, problem: str) -> MlgenError:
        return MlgenError(self.placed(problem))

    def placed(self, remark: str) -> str:
        return f"{self.file}, line {self.line}: {remark}"

    def at(self, offset: int) -> "Passage":
        """The line on which this character stands."""
        return Passage(self.file, self.line + self.text.count("\n", 0, offset))

    def with_text(self, text: str) -> "Passage":
        return replace(self, text=text)

    def tidied(self) -> "Passage":
        """One line that mlgen must understand, with Word's spaces made plain."""
        if len(self.text) > _LONGEST_LINE:
            raise self.error(f"this line may have {_LONGEST_LINE} characters. Shorten it.")
        return self.with_text(" ".join(self.text.replace("\u200b", "").split()))

    def lines(self) -> Iterator["Passage"]:
        """Those that are not empty, tidied."""
        for offset, text in enumerate(self.text.split("\n")):
            if text.strip():
                yield Passage(self.file, self.line + offset, text).tidied()

    def unfenced(self) -> "Passage":
        """Without the indent or the lines of ``` that set all of it off as code."""
        lines = dedent(self.text).rstrip().split("\n")
        fences = [at for at, each in enumerate(lines) if each.startswith(FENCES)]
        if fences[1:] == [len(lines) - 1] and not "".join(lines[: fences[0]]).strip():
            lines[fences[0]] = lines[-1] = ""
        return self.with_text("\n".join(lines))

    def items(self) -> list["Passage"]:
        """Its lines, with each indented one joined to the one before."""
        found: list[Passage] = []
        raw = dedent(self.text).split("\n")
        for each in self.lines():
            is_item = re.match(r"([-*+•]|\d+[.)]) ", each.text)
            if found and raw[each.line - self.line].startswith(("  ", "\t")) and not is_item:
                found[-1] = found[-1].with_text(f"{found[-1].text} {each.text}").tidied()
            else:
                found.append(each)
        return found


def without_reason(line: str) -> tuple[str, str]:
    """A line's text, without any list mark, and what follows its #."""
    marks = re.finditer(r'["“][^"“”]*["”]|( #)(?! of )', line)
    end = next((found.start() for found in marks if found[1]), len(line))
    return re.sub(r"^[-*+•] ", "", line[:end]).strip(" `"), line[end + 2 :].strip()
