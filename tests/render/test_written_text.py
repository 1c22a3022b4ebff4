"""An instructor's own Markdown, from its file to the page."""

import random
import re
import shutil
from pathlib import Path

import pikepdf
import pytest
from PIL import Image

from helpers.command_line import homework, manifest, pages, refusal, run, text
from mlgen.render.formulas import typeset
from mlgen.render.markdown_html import markdown_html
from mlgen.render.markdown_text import markdown_text

LONG_LINE = "total = " + " + ".join(f"x{number}" for number in range(30))
LONG_SUM = "+".join(f"y_{{{number}}}" for number in range(40))
READING = f"""# Reading
It costs $3 and $70, if x < y or <b>. See [the notes](https://example.org/a) on `fit`.

\\begin{{align}} a &= b \\\\ &= {LONG_SUM} \\end{{align}}

|{"|".join(f"heading{number}" for number in range(14))}|
|{"-|" * 14}
|{"1|" * 14}

## Part a (2 points, 2 pages)
What is printed?

```
if x:
    {LONG_LINE}
```
### Solution
Nothing at all.
### Rubric
- 2 points: says nothing

## Part b (1 point, bonus)
![A dark square](plot.png)

| a | b |
|-|-|
| ![a](plot.png){{width=12cm}} | ![b](plot.png){{width=12cm}} |

- https://example.org/{"x" * 120}
"""
EXAM = """instructions = '''
No **phones**.
Write $x$.
'''
[[exercise]]
file = ["reading.md", "proof.md"]
"""


@pytest.fixture
def sources():
    Image.new("RGB", (60, 60)).save("plot.png")
    Path("reading.md").write_text(READING)
    Path("proof.md").write_text("# Proof (7 points)\nProve it.")
    Path("e.toml").write_text(EXAM)


@pytest.mark.parametrize("flags", ["", "--large-print"])
def test_a_paper_and_its_key_print_as_written(sources, flags):
    run(f"exam e.toml --out o {flags}")
    paper, key = text("o/exam.pdf"), text("o/key.pdf")
    assert "No phones." in paper
    for printed in (paper, key):
        assert "It costs $3 and $70, if x < y or <b>." in printed
        assert "the notes (https://example.org/a) on fit." in printed
        assert LONG_LINE in printed.replace("→ ", "")
        assert all(each in printed for each in ("heading13", "[bonus: 1]"))
        assert not set(printed) & set("\\`*|")
        assert (printed.count("(a)"), printed.count("[7]")) == (1, 0)
    assert all(each in key and each not in paper for each in ("Nothing at all", "A 2 says nothing"))
    asked, after = (
        next(number for number, page in enumerate(pages("o/exam.pdf")) if words in page)
        for words in ("What is printed?", "[bonus: 1]")
    )
    assert after - asked == 3  # two pages of room lie between
    with pikepdf.open("o/exam.pdf") as pdf:
        tags = [each for each in pdf.objects if isinstance(each, pikepdf.Dictionary)]
        assert "/Code" in [each.get("/S") for each in tags]
        assert "A dark square" in [each.get("/Alt") for each in tags]


def test_a_picture_is_stored_once_and_is_part_of_its_question(sources):
    students = {"1": "Ada", "2": "Ben"}
    homework("e.toml", students)
    (address,) = manifest()["design"]["images"].values()
    assert Path("hw/manifest.json").read_text("utf-8").count(address) == 1
    with pikepdf.open("hw/print/papers.pdf") as pdf:
        streams = [each for each in pdf.objects if isinstance(each, pikepdf.Stream)]
        assert [each.get("/Subtype") for each in streams].count("/Image") == 1
    Image.new("RGB", (60, 60), "red").save("plot.png")
    assert "reading.md has changed" in homework("e.toml", students, runner=refusal)
    before = Path("hw/print/keys.pdf").read_bytes()
    Path("plot.png").unlink()
    for folder in ("keys", "print"):
        shutil.rmtree(f"hw/{folder}")
    run("key hw")
    assert Path("hw/print/keys.pdf").read_bytes() == before


def test_a_pool_prints_code_and_pictures_and_names_a_faulty_line():
    Path("bank/concepts").mkdir(parents=True)
    Image.new("RGB", (60, 60)).save("bank/concepts/plot.png")
    pool = (
        "title = 'Mine'\ntopics = []\n[[prompts]]\ntext = '''\nIs $5 or $9 in $\\R$?\n\n"
        "![a](plot.png)'''\nanswer = '''\n```\nyes\n```'''\nrubric = ['Says so.%s']"
    )
    Path("e.toml").write_text("[[exercise]]\nconcepts = 1\npools = 'mine'\nkind = 'short-answer'")
    Path("bank/concepts/mine.toml").write_text(pool % "")
    assert "mine.toml, line 5: " in refusal("exam e.toml --bank bank --out o")
    assert not Path("o").exists()
    Path("bank/concepts/mine.toml").write_text(pool % r"\def\R{Q}")
    run("exam e.toml --bank bank --out o")
    assert "Is $5 or $9 in Q" in text("o/exam.pdf")
    assert "A model answer: yes Item Points Rubric A 3 Says so" in text("o/key.pdf")
    assert len(manifest("o")["design"]["images"]) == 1


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("2*3*4, x**2 + y**2, *un*biased", "<p>2*3*4, x**2 + y**2, <em>un</em>biased</p>"),
        ("E[X](1-p)", "<p>E[X](1-p)</p>"),
        ("[Hint]: none", "<p>[Hint]: none</p>"),
        ("(i) one\n(ii) two", "<p>(i) one<br />(ii) two</p>"),
        ("# A\n#### B", "<h3>A</h3><h4>B</h4>"),
        ("so\n$$\na\n=\n- b\n$$\nholds", '<p>so</p><p class="display">Da = - b</p><p>holds</p>'),
        ("so\n\n    $$a$$", '<p>so</p><p class="display">Da</p>'),
        ("    <b>\t$a$", "<pre><code>&lt;b&gt; $a$</code></pre>"),
    ],
)
def test_markdown_keeps_what_was_meant(markdown, html):
    assert markdown_html(markdown, False).replace("\n", "").replace("\0", "") == html


def test_a_terminal_keeps_lists_code_and_money():
    markdown = "$3 or *$4*, \\(x^2\\)\n\n2. a\n   - b\n\n```\nif x:\n\ty\n```\n![c](image:0)"
    assert markdown_text(markdown) == (
        "$3 or $4, x^2\n\n2. a\n   - b\n\n    if x:\n        y\n\n[Figure: c]"
    )


def test_an_arrays_upright_rule_runs_beside_its_rows():
    formula = typeset(r"\begin{array}{c|c} 1 & 2 \\ 3 & 4 \end{array}", True)
    glyphs, ((_, foot, _, height),) = formula.shapes
    assert -formula.depth <= float(foot) < min(float(glyph[2]) for glyph in glyphs)
    assert max(float(glyph[2]) for glyph in glyphs) < float(foot) + float(height) <= formula.height


def test_texts_that_share_their_html_keep_their_own_numbers(monkeypatch):
    pieces = [
        "1",
        "2.5",
        "10.",
        "3)",
        " ",
        " ",
        "\n",
        "\n\n",
        "*",
        "_",
        "|",
        "\n|-|-|\n",
        '"',
        "- ",
    ]
    pieces += ["> ", "a", "Ann", "Bob Lee", "$x_4$", "`", "# ", "\\", "'", "(", "]", "&", " & "]
    chance = random.Random(1)
    texts = ["".join(chance.choices(pieces, k=12)) for _ in range(600)]
    texts.append("|a|b|\n|-|-|\n|1|2|3|\n|4|5|")
    shared = [markdown_html.__wrapped__(each, False) for each in texts]
    monkeypatch.setattr("mlgen.render.markdown_html._NEEDS_ITS_NUMBERS", re.compile(""))
    assert shared == [markdown_html.__wrapped__(each, False) for each in texts]
