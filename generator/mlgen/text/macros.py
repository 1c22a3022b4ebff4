"""A file's own TeX commands, written out in full. Every line keeps its number."""

import re
from typing import NamedTuple

from mlgen.text.errors import TextError
from mlgen.text.spans import blanked

_MOST_DEPTH, _MOST_USES, _MOST_GROWTH = 20, 20_000, 200_000
_DEFINING = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|def)(?![a-zA-Z])"
)
_HEAD = re.compile(
    r"(?P<star>\*?)\s*\{?\s*(?P<name>\\[a-zA-Z]+)\s*\}?\s*"
    r"(?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\]]*)\])?|(?P<marks>(?:#\d)*))\s*(?=\{)"
)
_COMMAND = re.compile(r"\\[a-zA-Z]+|\\.")
_TOKEN = re.compile(r"\s*(\\[a-zA-Z]+|\\.|[^\s}$])")
_OPTIONAL = re.compile(r"\[([^\]]*)\]")
# Notebooks put their definitions in a formula, which is then empty.
_GONE = "\ufdd1"
_ONLY_DEFINITIONS = re.compile(rf"(?:\$\$?|\\[(\[])(?:\s*{_GONE})+\s*(?:\$\$?|\\[)\]])")


class _Macro(NamedTuple):
    body: str
    arguments: int = 0
    default: str | None = None


class Macros:
    def __init__(self) -> None:
        self._known = {r"\qed": _Macro("□"), r"\qedhere": _Macro(r"\quad\square")}
        self._own: set[str] = set()
        self._uses = self._growth = 0

    def without_definitions(self, text: str) -> str:
        """Learns them."""
        for found in reversed([*_DEFINING.finditer(blanked(text, "code"))]):
            try:
                end = self._learn(text, found)
            except ValueError as error:
                raise TextError(str(error), text, found.start()) from None
            lines = "\n" * text.count("\n", found.start(), end)
            text = text[: found.start()] + _GONE + lines + text[end:]
        text = _ONLY_DEFINITIONS.sub(lambda found: "\n" * found[0].count("\n"), text)
        return text.replace(_GONE, "")

    def expanded(self, text: str, depth: int = 0) -> str:
        pieces, place = [], 0
        for found in _COMMAND.finditer(text if depth else blanked(text, "code")):
            if found.start() >= place and found[0] in self._known:
                try:
                    body, end = self._used(text, found, depth)
                except ValueError as error:
                    if depth:
                        raise
                    raise TextError(f"{found[0]} {error}", text, found.start()) from None
                pieces += [text[place : found.start()], body]
                place = end
        return _run_together([*pieces, text[place:]])

    def _learn(self, text: str, found: re.Match[str]) -> int:
        if not (head := _HEAD.match(text, found.end())):
            raise ValueError(rf"write {found[0]} as in \newcommand{{\R}}{{\mathbb{{R}}}}.")
        try:
            body, end = _argument(text, head.end())
        except ValueError:
            raise ValueError(f"the definition of {head['name']} lacks a }}. Add it.") from None
        body = " ".join(re.sub(r"(?<!\\)%\s*\n", "", body).split())
        if "Operator" in found[0]:
            body = rf"\operatorname{head['star']}{{{body}}}"
        macro = _Macro(body, int(head["count"] or len(head["marks"]) // 2), head["default"])
        if any(not 0 < int(each) <= macro.arguments for each in re.findall(r"(?<!\\)#(\d)", body)):
            raise ValueError(f"say how many arguments {head['name']} takes, as in [2].")
        if head["name"] in self._own and self._known[head["name"]] != macro:
            raise ValueError(f"{head['name']} is defined twice in this file. Rename one.")
        self._own.add(head["name"])
        self._known[head["name"]] = macro
        return end

    def _used(self, text: str, found: re.Match[str], depth: int) -> tuple[str, int]:
        macro, end, arguments = self._known[found[0]], found.end(), []
        if macro.default is not None:
            given = _OPTIONAL.match(text, end)
            arguments, end = ([given[1]], given.end()) if given else ([macro.default], end)
        while len(arguments) < macro.arguments:
            argument, end = _argument(text, end)
            arguments.append(argument)
        pieces = re.split(r"(?<!\\)#(\d)", macro.body)
        pieces[1::2] = [arguments[int(number) - 1] for number in pieces[1::2]]
        self._uses, self._growth = self._uses + 1, self._growth + sum(map(len, pieces))
        if depth > _MOST_DEPTH or self._uses > _MOST_USES or self._growth > _MOST_GROWTH:
            raise ValueError("grows too long when it is written out. Does it use itself?")
        lines = text.count("\n", found.start(), end)
        body = self.expanded(_run_together(pieces), depth + 1)
        body = body.replace("\n", " ", max(body.count("\n") - lines, 0))
        return body + "\n" * (lines - body.count("\n")), end


def _argument(text: str, start: int) -> tuple[str, int]:
    """One token or what braces hold, and where it ends."""
    if (token := _TOKEN.match(text, start)) and token[1] != "{":
        return token[1], token.end()
    depth = 0
    for brace in re.compile(r"\\.|[{}]").finditer(text, start) if token else ():
        depth += (brace[0] == "{") - (brace[0] == "}")
        if token and not depth:
            inside = text[token.end() : brace.start()]
            # The braces of {{ n }} are the number's own.
            is_number = re.fullmatch(r"\{[^{}\\]+\}", inside)
            return f" {{{inside}}} " if is_number else inside, brace.end()
    raise ValueError("lacks an argument, or its closing }. Add it.")


def _run_together(pieces: list[str]) -> str:
    """With a space where a command would run into a letter, or braces would read as {{ n }}."""
    text = ""
    for piece in filter(None, pieces):
        runs_on = piece[0].isalpha() and re.search(r"\\[a-zA-Z]+\Z", text[-40:])
        text += " " + piece if runs_on or text[-1:] == piece[0] == "{" else piece
    return text
