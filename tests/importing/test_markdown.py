"""HTML prints as students saw it."""

from base64 import b64encode
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.exports import carried, moodle, png, reason
from mlgen.importing.markdown import Converter
from mlgen.importing.source import SourceQuestion
from mlgen.text.checking import refuse_unprintable
from mlgen.text.parsing import parsed

PIECES = [
    *"#*_`~|<>&[](){}!-+=.:%\\ a1",
    *("$3", "{{ x }}", "<!--", "-->", "&amp;", "---", "```", "1. ", "[x]", "](a.png)", " ____"),
]


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<h2>Solution</h2><p>## Answer</p>", "**&#83;olution**\n\n\\## Answer"),
        ("It costs $3 and $70, {{ n }}.", r"It costs \$3 and \$70, \{\{ n }}."),
        (r"\(a_1 &lt; <span>b</span>*c\) and $\mu$", r"\(a_1 < b*c\) and \(\mu\)"),
        (r"\[x \\<br>y\]", r"\[x \\ y\]"),
        (
            r'<img data-equation-content="\sqrt{x}" src="/x"><i class="hidden-readable"><math></i>',
            r"\(\sqrt{x}\)",
        ),
        ('<img src="https://canvas.example/equation_images/x%255E2?scale=1">', r"\(x^2\)"),
        ("x<sup>2</sup> or H<sub>obs</sub>", r"x\({}^{2}\) or H\({}_{\text{obs}}\)"),
        (
            "<pre>## Answer<br>\n\n  $$a_b$$ {{ x }}\n```</pre>",
            "````\n## Answer\n\n\n  $$a_b$$ {{ x }}\n```\n````",
        ),
        ("<b>a</b><b>b</b> c<i>d</i> <code>df$x_1</code>", "**ab** cd `df$x_1`"),
        ('<ol type="I"><li>p<li>q</ol>', "(I) p\n\n(II) q"),
        (
            '<table><tr><td rowspan="2">a|b<td>\\(|x|\\)<tr><td>c</table>',
            "| a\\|b | \\(|x|\\) |\n| --- | --- |\n| a\\|b | c |",
        ),
        ("Why?<!-- SECRET -->", "Why?"),
    ],
)
def test_html_is_carried(html, markdown):
    made, lost = carried(moodle("essay", html))
    assert (made.statement, lost) == (markdown, [])


@pytest.mark.parametrize(
    ("html", "markdown", "lost"),
    [
        ('Why?<p style="display: none">SECRET</p>', "Why?", "hidden from students"),
        ('Why?<script>key = "SECRET"</script>', "Why?", "a script"),
        ('<a href="@@PLUGINFILE@@/d.csv">data</a>', "data", "'data' links to"),
        ('<img src="https://example.org/a.png">', "(picture missing)", "example.org/a.png"),
        ("<video>Watch</video>", "(embedded video missing)", "video"),
    ],
)
def test_a_loss_is_named(html, markdown, lost):
    made, (loss,) = carried(moodle("essay", html))
    assert made.statement == markdown
    assert lost in loss


@pytest.mark.parametrize(
    ("html", "why"),
    [
        (r"\(\unknown{x}\)", r"\unknown"),
        ("<math><mi>x</mi></math>", "MathML"),
        ("<div>" * 300 + "x", "nested"),
        ('<img src="data:image/png;base64,AAAA">', "cannot be read"),
    ],
    ids=range(4),
)
def test_what_cannot_be_printed_is_named(html, why):
    assert why in reason(moodle("essay", html))


def test_a_picture_inside_the_text():
    address = f"data:image/png;base64,{b64encode(png()).decode()}"
    made, _ = carried(moodle("essay", f'<img alt="A plot" width="96" src="{address}">'))
    assert made.statement.startswith("![A plot](image:")
    assert made.statement.endswith("{width=25mm}")


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join))
def test_any_text_stays_text(typed):
    words = " ".join(typed.replace("\\(", "").replace("\\[", "").split())
    markdown = Converter(SourceQuestion("", ())).markdown(escape(words))
    refuse_unprintable(markdown)
    tokens, formulas = parsed(markdown, curls_quotes=False)
    assert [each.type for each in tokens[:1]] == ["paragraph_open"] * bool(words)
    printed = [(x.type, x.content) for each in tokens for x in each.children or ()]
    assert (printed, formulas) == ([("text", words)] * bool(words), [])
