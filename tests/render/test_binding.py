import pikepdf
import pypdfium2

import mlgen
from mlgen.model.paper import PageSettings, preview_paper
from mlgen.render.binding import Binding, bind
from mlgen.render.documents import key_pdf


def pictures(path):
    return [page.render(scale=0.7).to_pil().tobytes() for page in pypdfium2.PdfDocument(path)]


def test_a_bound_file_is_sound_and_its_pages_look_as_they_did(tmp_path):
    parts, expected = [], []
    for title, family in (("অনন্যা (1 0 R)", "kaplan-meier"), ("Zoé \\", "cohen-kappa")):
        path = tmp_path / f"{family}.pdf"
        path.write_bytes(key_pdf(preview_paper([mlgen.draw_exercise(family, 1)]), PageSettings()))
        parts.append((title, path))
        expected += pictures(path)
    bind(Binding(parts, tmp_path / "bound.pdf", duplex=False))
    assert pictures(tmp_path / "bound.pdf") == expected
    with pikepdf.open(tmp_path / "bound.pdf", attempt_recovery=False) as bound:
        assert bound.check_pdf_syntax() == []
        assert [item.title for item in bound.open_outline().root] == [title for title, _ in parts]
