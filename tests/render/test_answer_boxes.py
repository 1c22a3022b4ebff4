from functools import cache
from io import BytesIO

import pikepdf
import pypdf
import pypdfium2
import pytest
from msgspec.structs import replace

from helpers.papers import CONCEPTS, RELEASED, paper_of
from mlgen.model.manifest import StoredPaper
from mlgen.model.paper import PageSettings, Slot
from mlgen.questions.views import exercise_view, paper_view
from mlgen.render.answer_boxes.places import box_places
from mlgen.render.documents import paper_pdf
from mlgen.render.merge import MergeJob, merge
from mlgen.support.errors import MlgenError

SLOTS = {
    "mixed": [Slot("attention"), Slot("two-proportion-z-test", format="choice"), *CONCEPTS],
    "quick": [Slot("cohen-kappa", format="quick"), Slot("attention", format="quick")],
}


@cache
def paper(kind):
    return paper_of(SLOTS[kind])


@cache
def printed(kind, **settings):
    return paper_pdf(paper_view(paper(kind)), PageSettings(**settings))


def columns(kind):
    return [column for column, _, _ in StoredPaper.of(paper(kind)).blanks()]


def places(content):
    with pikepdf.open(BytesIO(content)) as pdf:
        return list(box_places(pdf))


@pytest.mark.parametrize(
    ("kind", "settings"),
    [("mixed", {}), ("mixed", {"fillable": True}), ("quick", {"large_print": True})],
)
def test_every_answer_shows_its_column_where_its_place_is_said_to_be(kind, settings):
    content = printed(kind, **settings)
    found, document = places(content), pypdfium2.PdfDocument(content)
    assert [place.column for place in found] == columns(kind)
    for column, page, box, _ in found:
        text = document[page].get_textpage().get_text_bounded(box.llx, box.lly, box.urx, box.ury)
        assert column in text


def test_names_move_nothing():
    unnamed = [*map(exercise_view, paper("mixed").exercises)]
    plain = paper_pdf(replace(paper_view(paper("mixed")), exercises=unnamed), PageSettings())

    def prompts(content):
        pages = [page.get_textpage() for page in pypdfium2.PdfDocument(content)]
        found = [(page, page.search("(b)").get_next()) for page in pages]
        return [where and page.get_charbox(where[0]) for page, where in found]

    assert any(prompts(plain))
    assert prompts(plain) == prompts(printed("mixed"))


def test_each_column_is_one_empty_field_over_its_box():
    content = printed("mixed", fillable=True)
    reader = pypdf.PdfReader(BytesIO(content))
    fields = reader.get_fields()
    assert list(fields) == columns("mixed")
    assert not any("/V" in each or "/DV" in each for each in fields.values())
    assert fields["2b"]["/Opt"] == ["(A)", "(B)", "(C)", "(D)"]
    assert fields["2e"]["/Opt"] == ["yes", "no"]
    assert "A, C, D" in fields["5a"]["/Opt"]
    assert fields["6a"]["/Ff"] & 1 << 12
    for column, page, box, _ in places(content):
        widget = next(w for w in reader.pages[page].annotations if w["/T"] == column)
        assert pikepdf.Rectangle(*widget["/Rect"]) <= box
    assert not pypdf.PdfReader(BytesIO(printed("mixed"))).get_fields()


def test_an_unnamed_paper_asks_for_a_name_and_an_id():
    view = paper_view(replace(paper("quick"), role="version"))
    fields = pypdf.PdfReader(BytesIO(paper_pdf(view, PageSettings(fillable=True)))).get_fields()
    assert list(fields) == ["name", "id", "1a", "2a"]


def test_a_merged_file_has_the_boxes_and_no_fields(tmp_path):
    (part := tmp_path / "part.pdf").write_bytes(printed("mixed", fillable=True))
    merge(MergeJob([("A", part), ("B", part)], merged := tmp_path / "all.pdf"))
    assert b"/Widget" not in merged.read_bytes()
    assert [place.column for place in places(merged.read_bytes())] == 2 * columns("mixed")


def test_copied_templates_take_numbers_and_are_refused_where_they_lack_a_box():
    design = PageSettings(templates=RELEASED, fillable=True)
    content = paper_pdf(paper_view(paper("quick")), design)
    assert list(pypdf.PdfReader(BytesIO(content)).get_fields()) == ["1a", "2a"]
    with pytest.raises(MlgenError, match="your templates give 0 for 1a"):
        paper_pdf(paper_view(paper_of(CONCEPTS[:1])), design)
