"""What is maths, what is refused, and what a prepared text holds."""

import io
from base64 import b64decode
from pathlib import Path

import pytest
from PIL import Image

from mlgen.support.errors import MlgenError
from mlgen.text.preparing import read_markdown
from mlgen.text.spans import spans, tex_of

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="4cm" height="2cm">{}</svg>'


def prepared(text):
    Path("q.md").write_bytes(text.encode())
    return read_markdown(Path("q.md"))


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("costs $3 and $70", []),
        ("$3-$5, $3/$4, $1,000 or $2.50, and $ 3 or $ 4", []),
        ("3$ or 5$, and 3 $ or 5 $.", []),
        ("price ($) and cost ($)", []),
        ("df$x + df$y", []),
        ("${{ low }} to ${{ high }}", []),
        (r"\$x\$ and `$y$`", []),
        ("a\n\n    $x$\n\n~~~\n$y$\n~~~", []),
        ("$5 for each of $n$ days, so $5n$ in all", ["n", "5n"]),
        ("$5 (or $x$), $6, $y$", ["x", "y"]),
        (r"a 3$\times$3 filter, the $95$th, $ a + b $", [r"\times", "95", "a + b"]),
        ("${{ a }} + {{ b }}$ and $2 + 2$ 4 times", ["{{ a }} + {{ b }}", "2 + 2"]),
        (r"$1 \text{ if $x$ and so}$", [r"1 \text{ if $x$ and so}"]),
        (r"\(a\) \[b\] $$c$$", ["a", "b", "c"]),
        ("> $$\n> a % why\n> - 5\\%\n> $$", [r"a - 5\%"]),
    ],
)
def test_maths_is_told_from_money_and_code(text, formulas):
    assert [tex_of(text, each) for each in spans(text) if each.kind == "maths"] == formulas
    assert prepared(text).text == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"$\foo x$", r"\foo"),
        ("$$x\n\nThen we have\n$$y$$", "never closed"),
        (r"Let $x^2 be", "never closed"),
        (r"\[ x", "never closed"),
        (r"$\frac{1}$", "missing argument"),
        (r"$\text{ধরি}$", "outside the formula"),
        (r"\begin{itemize}", "item of a list"),
        (r"\begin{align} a", "opened and closed"),
        (r"\section{A}", "outside a formula"),
        (r"the \alpha level", "outside a formula"),
        (r"$\eqref{a}$", r"\tag"),
        ("```\ncode\n## Solution\nsecret", "never closed"),
        ("<!-- secret", "never closed"),
        ("| a | b |\n| 1 | 2 |", "|---|---|"),
        ("![a][b]", "write a picture"),
        ("![a](none.png)", "missing"),
        ("![a](../q.png)", "folder"),
        ("![a](/q.png)", "folder"),
        ("![a](https://example.org/q.png)", "folder"),
        ("![a](q.md)", "cannot be read"),
        (r"$\a$ \def\a{\a\a}", "use itself"),
        (r"\def\a{1} \def\a{2}", "twice"),
        (r"\newcommand{\a}{#1}", "how many arguments"),
        (r"$\a$ \newcommand{\a}[1]{#1}", "lacks an argument"),
        ("$\beta$", "single quotes"),
    ],
)
def test_what_cannot_be_set_is_refused_by_its_line(text, cause):
    with pytest.raises(MlgenError, match=r"^q\.md, line 5: ") as refused:
        prepared("<!-- a\nb -->\\newcommand{\\z}{\n1}\n\n" + text)
    assert cause in str(refused.value)


def test_a_row_cannot_lose_a_cell():
    table = "| a | b |\n|---|---|\n| $P(A|B)$ | 1 |\n"
    assert prepared(table).text == table
    with pytest.raises(MlgenError, match="line 4: this row has more cells"):
        prepared(table + "| P(A|B) | 1 |")


def test_commands_are_written_out_on_their_own_lines():
    typed = [
        r"$\norm{\a}_\R \E[q]{x} \E y \norm{{ n }} \argmin_w$ `\R` \textbf{if $x$} C:\Users",
        r"$$\newcommand{\norm}[1]{\lVert#1\rVert}",
        r"\newcommand\R{\mathbb{R}} \def\a{a}$$",
        r"\newcommand{\E}[2][p]{E_#1[#2]}\DeclareMathOperator*{\argmin}{argmin}end",
    ]
    assert prepared("\ufeff" + "\r\n".join(typed)).text.split("\n") == [
        r"$\lVert a\rVert_\mathbb{R} E_q[x] E_p[y] \lVert {{ n }} \rVert "
        r"\operatorname*{argmin}_w$ `\R` **if $x$** C:\Users",
        "",
        "",
        "end",
    ]


def test_a_picture_is_stored_upright_and_bare_under_its_digest():
    notes = Image.Exif()
    notes.update({0x0112: 6, 0x010E: "the answer"})
    Image.new("RGB", (96, 192)).save("my plot (1).jpg", exif=notes)
    text, images = prepared("![a](my plot (1).jpg) ![b](my%20plot%20(1).jpg){width=50%}")
    ((digest, address),) = images.items()
    assert text == f"![a](image:{digest}){{width=51mm}} ![b](image:{digest}){{width=87mm}}"
    stored = b64decode(address.partition(",")[2])
    assert Image.open(io.BytesIO(stored)).size == (192, 96)
    assert b"the answer" not in stored


def test_a_link_cannot_lead_out_of_the_folder():
    Image.new("RGB", (9, 9)).save("outside.png")
    Path("own").mkdir()
    Path("own/q.md").write_text("![a](a.png)")
    try:
        Path("own/a.png").symlink_to(Path("outside.png").resolve())
    except OSError:
        pytest.skip("needs symbolic links")
    with pytest.raises(MlgenError, match="folder"):
        read_markdown(Path("own/q.md"))


@pytest.mark.parametrize(
    "inside",
    [
        '<image href="other.png"/>',
        '<rect style="fill: url(other.svg#a)"/>',
        "<style>@import 'other.css';</style>",
        "<script/>",
        '<rect onload=""/>',
        "&other;",
    ],
)
def test_an_svg_pulls_in_nothing(inside):
    Path("a.svg").write_text(SVG.format('<use href="#a" fill="url(#b)"/>'))
    assert prepared("![a](a.svg)").text.endswith("{width=40mm}")
    entity = '<!DOCTYPE svg [<!ENTITY other SYSTEM "q.md">]>'
    Path("a.svg").write_text(entity + SVG.format(inside))
    with pytest.raises(MlgenError, match="uses other files"):
        prepared("![a](a.svg)")
