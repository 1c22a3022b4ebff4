"""A displayed formula that is too wide or tall as it was typed, in rows that can be cut."""

import re

from mlgen.render.formulas import UNITS_PER_EM, pieces, typeset

_MOST_EMS_TALL = 30
_ROWS = re.compile(
    r"\\begin\{((?:align(?:ed)?|flalign|gather(?:ed)?|equation|eqnarray|multline|split)\*?)\}"
    r"((?:(?!\\end\{\1\}).)*)\\end\{\1\}"
)
_TOKEN = re.compile(r"\\\\(?:\[[\d.]+[a-z]{2}\])?|\\[a-zA-Z]+|\\.|[{}&]|(?<=[\w})\]|'])[-+=](?! )")


def fitted_rows(tex: str, line_ems: float) -> list[str]:
    formula = typeset(tex, True)
    if formula.ems <= line_ems and formula.height + formula.depth < _MOST_EMS_TALL * UNITS_PER_EM:
        return [tex]
    if found := _ROWS.fullmatch(tex):
        return [each for row in _rows(found[2]) for each in fitted_rows(row, line_ems)]
    is_cut = all(typeset(each, True).ems <= line_ems for each in pieces(tex, True, line_ems / 3))
    return [tex] if is_cut else _rows(tex)


def _rows(tex: str) -> list[str]:
    """Without their columns, and with the spaces around signs by which `pieces` cuts them."""
    depth = 0

    def outermost(token: re.Match[str]) -> str:
        nonlocal depth
        text = token[0]
        depth += (text in ("{", r"\left", r"\begin")) - (text in ("}", r"\right", r"\end"))
        if depth == 0 and text.startswith("\\\\"):
            return "\n"
        if depth == 0 and text == "&":
            return r"\quad " if tex.startswith("&", token.end()) else " "
        return f" {text} " if depth == 0 and text in "+-=" else text

    rows = [" ".join(row.split()) for row in _TOKEN.sub(outermost, tex).split("\n")]
    return [row + " " * row.endswith("\\") for row in rows if row] or ["{}"]
