import pypdfium2

from mlgen import make_exam


def test_a_long_list_of_answers_makes_room_for_a_wide_one(tmp_path):
    """The Lagrangian of the SVM is wider than half a page."""
    made = make_exam(topics="derivations", count=16, seed="1", out=tmp_path / "long")
    pages = pypdfium2.PdfDocument(made.folder / "key.pdf")
    opening = "".join(page.get_textpage().get_text_range() for page in list(pages)[:3])
    assert "derive-svm-dual" in made.exercises
    assert all(f"{number}a" in opening for number in range(1, 17))
