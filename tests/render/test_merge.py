import pikepdf
import pypdfium2

import mlgen
from mlgen.model.paper import PageSettings, preview_paper
from mlgen.render.documents import key_pdf
from mlgen.render.merge import MergeJob, merge


def pictures(path):
    return [page.render(scale=0.7).to_pil().tobytes() for page in pypdfium2.PdfDocument(path)]


def test_a_merged_file_is_sound_and_its_pages_look_as_they_did(tmp_path):
    parts, expected = [], []
    for title, family in (("অনন্যা (1 0 R)", "kaplan-meier"), ("Zoé \\", "cohen-kappa")):
        path = tmp_path / f"{family}.pdf"
        path.write_bytes(key_pdf(preview_paper([mlgen.draw_exercise(family, 1)]), PageSettings()))
        parts.append((title, path))
        expected += pictures(path)
    merge(MergeJob(parts, tmp_path / "merged.pdf", duplex=False))
    assert pictures(tmp_path / "merged.pdf") == expected
    with pikepdf.open(tmp_path / "merged.pdf", attempt_recovery=False) as merged:
        assert merged.check_pdf_syntax() == []
        assert [item.title for item in merged.open_outline().root] == [title for title, _ in parts]
