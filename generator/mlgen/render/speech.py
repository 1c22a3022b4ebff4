"""What a screen reader says for a formula: mathra's words, corrected where they would mislead."""

import re

# TeX that is reworded before mathra reads it. A conditional's bar would sound like a mean's.
_REWORDED = (
    (re.compile(r"\\mid(?![a-z])"), r"\\text{ given }"),
    (re.compile(r"(?<=\d)\\,(?=\d{3})"), ""),
    (re.compile(r"\\mathrm(?=\{[A-Za-z][a-z]{2,}\})"), r"\\text"),
    (re.compile(r"_\{\\(max|min)\}"), r"_{\\text{\1}}"),
)
_WORDS = {
    "to the times": "star",
    "to the ⊤": "transpose",
    "to the power, prime, end exponent": "prime",
    "⌈": "ceiling of",
    "⌉": "end ceiling",
    "⌊": "floor of",
    "⌋": "end floor",
    "¬": "not",
    "\N{TILDE OPERATOR}": "is distributed as",
    "\N{SCRIPT SMALL L}": "ell",
    "\N{MATHEMATICAL ITALIC EPSILON SYMBOL}": "epsilon",
    "\N{MATHEMATICAL ITALIC PHI SYMBOL}": "phi",
}
_MISREAD = re.compile("|".join(_WORDS))
_NORM = re.compile("‖ ([^‖]*) ‖")


def speakable(tex: str) -> str:
    for pattern, words in _REWORDED:
        tex = pattern.sub(words, tex)
    return tex


def corrected(speech: str) -> str:
    speech = _NORM.sub(r"norm of \1, end norm", speech)
    return " ".join(_MISREAD.sub(lambda found: _WORDS[found[0]], speech).split())
