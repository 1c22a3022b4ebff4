"""Refusing text that would reach a page as raw markup, or lose something on the way."""

import re

import mathra
from markdown_it.rules_block.table import escapedSplit

from mlgen.text.errors import TextError
from mlgen.text.parsing import parser
from mlgen.text.spans import PLACEHOLDER, Span, blanked, spans, tex_of

_MOST_TEX = 5000
# What TOML's double quotes make of \beta, \frac, \rho, \theta and the like.
_SWALLOWED = re.compile(r"[\0-\x08\x0b-\x1f\ufdd0]|(?<=\S)\t(?=heta|imes|ext|au\b|op\b|ilde)")
_OUTSIDE_MATHS = {
    r"\$\$|\\[(\[]": "{} opens a formula that is never closed. Close it.",
    r"\\[)\]]": "{} closes a formula that was never opened. Open it.",
    r"(?<![\w$])\$(?=[A-Za-z\\])|(?<![\w$])\$(?=\d[^\s$]*[\\^_])": (
        r"a {} opens a formula that is never closed. Close it, or write \$ for a dollar sign."
    ),
    r"\\begin\{(?:itemize|enumerate|description)\}|\\item\b": (
        "{} cannot be set. Start each item of a list with - or 1."
    ),
    r"\\begin\{tabular\}": "{} cannot be set. Write a table as rows of | a | b |.",
    r"\\begin\{(?:verbatim|lstlisting|minted)\}": "{} cannot be set. Put ``` around code.",
    r"\\includegraphics|<img\b(?=[^<>]*\bsrc=[\"'][^\"']+\.\w{3,4}[\"'])|!\[(?=[^\n]*\]\[|\[)": (
        "write a picture as ![what it shows](plot.png)."
    ),
    r"\\(?:begin|end)\{[^{}\n]*\}": "{} is not a formula that is opened and closed. Correct it.",
    r"\\[a-zA-Z]+(?=\{)|(?<![\w:.\\])\\(?:[a-zA-Z]{2,}|[A-Z])": (
        "{} is TeX outside a formula. Put maths between $ signs, and code between ` signs."
    ),
    r"\\\\(?= *$)": "{} is TeX outside a formula. Leave an empty line to start a paragraph.",
    r"<!--": "{} opens a comment that is never closed. End it with -->.",
    r"^\[\^\w+\]:": "a footnote cannot be set. Put its words in the text.",
}
_RAW = re.compile("|".join(f"({each})" for each in _OUTSIDE_MATHS) + r"|\\.", re.MULTILINE)


def refuse_unprintable(text: str) -> None:
    if found := _SWALLOWED.search(text):
        problem = "there is a control character here. In TOML, put TeX in 'single quotes'."
        raise TextError(problem, text, found.start())
    _refuse_faulty_blocks(text)
    for found in _RAW.finditer(blanked(text, "maths", "code")):
        if found.lastindex:
            problem = [*_OUTSIDE_MATHS.values()][found.lastindex - 1]
            raise TextError(problem.format(found[0]), text, found.start())
    for span in spans(text):
        if span.kind == "maths":
            _refuse_faulty_formula(text, span)


def _refuse_faulty_formula(text: str, span: Span) -> None:
    tex = PLACEHOLDER.sub("{1}", tex_of(text, span))
    if len(tex) > _MOST_TEX:
        raise TextError(f"a formula may have {_MOST_TEX} characters. Split it.", text, span.start)
    if found := re.search(r"\\(?:eq)?ref\b", tex):
        problem = rf"{found[0]} cannot be set. Number the line with \tag{{1}}, and write (1)."
        raise TextError(problem, text, text.find(found[0], span.start))
    try:
        mathra.tex_to_svg(tex, strict=True)
    except ValueError as error:
        cause, place = re.sub(r"^column \d+: ", "", str(error)), span.start
        advice = "Put such words outside the formula." if "font has no" in cause else "Correct it."
        if unknown := re.search(r"unsupported command: (\\\w+)", cause):
            advice = r"Correct it, or define it with \newcommand."
            place = max(text.find(unknown[1], span.start, span.end), place)
        problem = f"the formula '{tex[:40]}' cannot be set ({cause}). {advice}"
        raise TextError(problem, text, place) from None


def _refuse_faulty_blocks(text: str) -> None:
    lines, columns = blanked(text, "maths").split("\n"), 0

    def error(problem: str, line: int) -> TextError:
        return TextError(problem, "\n" * line, line)

    for token in parser().parse("\n".join(lines)):
        first, end = token.map or (0, 0)
        if token.type == "fence" and end - first - len(token.content.splitlines()) < 2:
            raise error(f"this code is never closed. End it with a line of {token.markup}.", first)
        if token.type in ("table_open", "tr_open"):
            cells = len(escapedSplit(lines[first].strip(" \t>").removeprefix("|").rstrip("| ")))
            if token.type == "table_open":
                columns = len(re.findall("-+", lines[first + 1]))
            elif cells > columns:
                raise error(r"this row has more cells than the headings. Write a bar as \|.", first)
        if token.type == "inline" and re.search(r"(?m)^\|.*\|.*\| *\n *\|.*\|", token.content):
            raise error(
                "a table needs a row of |---|---| under its headings, cell for cell.", first
            )
