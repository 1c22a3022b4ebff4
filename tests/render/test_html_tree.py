"""Pages are read as WeasyPrint's own parser reads them, and edits of the tree lose nothing."""

from xml.etree.ElementTree import tostring

import pytest
import tinyhtml5

import mlgen
from mlgen.model.paper import PageSettings, preview_paper
from mlgen.render import documents
from mlgen.render.direction import mark_directions
from mlgen.render.html_tree import parse_html
from mlgen.render.images import FormulaImages
from mlgen.render.large_print.tables import cut_wide_tables


def outline(element):
    """Without the white space around elements."""
    inside = [*(element.text or "").split()]
    for child in element:
        inside += outline(child) + (child.tail or "").split()
    return [(element.tag, element.attrib), *inside, "/"]


@pytest.mark.parametrize("form", ["worked", "choice", "quick"])
def test_both_parsers_read_the_shipped_pages_alike(form, tmp_path, monkeypatch):
    pages = []

    def parsed(html):
        pages.append(html)
        return parse_html(html)

    monkeypatch.setattr(documents, "parse_html", parsed)
    (tmp_path / "class.csv").write_text("id,name\n7,Zoé <b>O'Neil</b> &amp; অনন্যা", "utf-8")
    mlgen.make_homework(
        roster=tmp_path / "class.csv",
        topics="stats",
        format=form,
        seed=1,
        jobs=1,
        out=tmp_path / "hw",
    )
    assert len(pages) >= 3
    for html in pages:
        assert outline(parse_html(html)) == outline(
            tinyhtml5.parse(html, namespace_html_elements=False)
        )


def test_loose_markup_and_a_drawing_are_read_alike():
    html = """<p hidden>a<!-- b -->c<div><b>d<i>e</b>f</i><table><td>g</table>
    <svg viewBox="0 0 9 9"><linearGradient id=x /><use xlink:href="#x"/></svg>h"""
    uncommented = tinyhtml5.parse(html.replace("<!-- b -->", ""), namespace_html_elements=False)
    assert outline(parse_html(html)) == outline(uncommented)


def test_what_follows_a_control_character_or_a_huge_logo_is_kept():
    html = f'<p>a\x00b\x0bc<img src="data:,{"x" * 11_000_000}">end</p><p>next</p>'
    assert "".join(parse_html(html).itertext()).endswith("cendnext")


def test_the_bytes_do_not_depend_on_what_was_printed_before():
    one, other = (preview_paper([mlgen.draw_exercise("cohen-kappa", seed)]) for seed in (1, 2))
    first, _, again = (documents.key_pdf(each, PageSettings()) for each in (one, other, one))
    assert first == again


def test_a_name_in_a_users_own_markup_gets_its_direction():
    page = parse_html("<P><BDI class=name>דנה &amp; ברקן</BDI>")
    mark_directions(page)
    name = page.find(".//bdi")
    assert (name.get("class"), name.text) == ("name rtl", "\u2067דנה & ברקן\u2069")


def test_a_wide_table_in_a_users_own_markup_is_cut_and_loses_nothing():
    cells = [f"cell{number}" for number in range(20)]
    rows = f"<tr class=top><th>{'<th>'.join(cells)}<tr><td>{'<td>'.join(cells)}"
    page = parse_html(f"<table id=t>{rows}</table>after")
    cut_wide_tables(page, FormulaImages(25))
    assert len(page.findall(".//table")) > 1
    for tag in ("th", "td"):
        assert [each.text for each in page.iter(tag) if each.text != "cell0"] == cells[1:]
    assert tostring(page).count(b"after") == 1
