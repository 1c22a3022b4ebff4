"""A formula in TeX that LaTeX and pandoc both know, and that can do nothing but set maths."""

import re
import tomllib
from functools import lru_cache

from mlgen.export.copies.pandoc import COPIES

_KNOWN = tomllib.loads((COPIES / "formulas.toml").read_text("utf-8"))
_HARMLESS = {f"\\{name}" for name in _KNOWN["commands"].split()} | {
    f"\\{side}{{{name}}}" for name in _KNOWN["environments"].split() for side in ("begin", "end")
}
_GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_TOKEN = re.compile(r"\\(begin|end)\{(\w+)\*?\}|\\([a-zA-Z]+)|\\.?|[%#]")
_WORDS = re.compile(rf"(\\(?:text(?:bf|it|rm|sf|tt)?|mbox)){_GROUP}")
_SIGN_IN_WORDS = re.compile(r"\\.|\$[^$]*\$|([&_])")
# TeX reads ^^5c as a backslash.
_SPELLED_OUT = re.compile(r"\^\^|[\0-\x1f\x7f]")
_BRACKET = re.compile(r"\\text\{[^}]*\}|\\(?:left|right|[bB]igg?[lr]?) *[][()]|\\.|[][()]")


@lru_cache(maxsize=2048)
def portable(tex: str) -> str | None:
    """None if it has anything that is not listed as harmless."""
    tex = re.sub(rf"\\label{_GROUP}", " ", tex)
    tex = re.sub(rf"\\tag\*?{_GROUP}", r"\\qquad\\text{(\1)}", tex)
    # pandoc 2 takes no space inside an operator's name.
    tex = re.sub(r"\\operatorname\*?\{[^{}]*\}", lambda found: found[0].replace(r"\,", ""), tex)
    tex = _TOKEN.sub(_respelled, tex)
    tex = _WORDS.sub(lambda found: f"{found[1]}{{{_SIGN_IN_WORDS.sub(_escaped, found[2])}}}", tex)
    if re.search(r"\\\\|(?<!\\)&", tex) and not re.search(r"\\begin|\\substack", tex):
        tex = rf"\begin{{aligned}}{tex}\end{{aligned}}"
    # Last, so that no change above can spell a command.
    commands = {token[0] for token in _TOKEN.finditer(tex) if token.lastindex}
    if _SPELLED_OUT.search(tex) or not commands <= _HARMLESS:
        return None
    return tex if tex.strip() else "{}"


def _escaped(found: re.Match[str]) -> str:
    return "\\" * bool(found[1]) + found[0]


def _respelled(token: re.Match[str]) -> str:
    side, environment, command = token.groups()
    if (inner := _KNOWN["inner_environments"].get(environment)) is not None:
        return f"\\{side}{{{inner}}}" if inner else " "
    signs = {"%": r"\%", "#": r"\#", "\\": "{}"}
    return str(_KNOWN["respelled"].get(command, signs.get(token[0], token[0])))


def with_lone_brackets_as_text(tex: str) -> str:
    """LibreOffice drops what follows a bracket with no partner, as in a long formula's piece."""
    opened: list[int] = []
    lone = []
    for found in _BRACKET.finditer(tex):
        if found[0] in "([":
            opened.append(found.start())
        elif opened and tex[opened[-1]] + found[0] in ("()", "[]"):
            opened.pop()
        elif found[0] in ")]":
            lone.append(found.start())
    return "".join(rf"\text{{{c}}}" if at in opened + lone else c for at, c in enumerate(tex))
