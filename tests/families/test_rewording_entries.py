"""A rewording takes any entry that it lacks from the family's own wording."""

import re

import pytest

from mlgen.checks.translation import wording_faults
from mlgen.families.bank import open_bank
from mlgen.families.family import load_family
from mlgen.families.listing import Listing
from mlgen.families.single_exercise import seeded_exercise
from mlgen.families.wording import Wording
from mlgen.support.errors import FamilyError

OWN = "# Own\n## story shop\nunits: pears\n## steps\ntotal: Add up.\n## labels\ntotal.blank:\n"
ORIGINAL = """# Original
## story shop
units: apples
place: shop
## steps
total: Add.
half: Halve the {{ story.units }} in the {{ story.place }}, to get {{ half }}.
## labels
total.blank: Apples:
{% for name in ["left", "right"] %}
{{ name }}.x: Weight
{% endfor %}
"""


def wording(tmp_path, **values):
    for name, text in (("own", OWN), ("original", ORIGINAL)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "en.md").write_text(text)
    return Wording(tmp_path / "own/en.md", "shop", values, tmp_path / "original/en.md")


def test_an_inherited_entry_is_told_in_the_rewordings_story(tmp_path):
    words = wording(tmp_path, half=3)
    assert words.entry("steps", "half") == "Halve the pears in the shop, to get 3."
    assert (words.label("left.x"), words.label("total.blank", "usual")) == ("Weight", "")


def test_the_original_is_filled_in_only_for_an_entry_that_it_has(tmp_path):
    words = wording(tmp_path)
    assert (words.entry("steps", "total"), words.label("half", "usual")) == ("Add up.", "usual")
    with pytest.raises(FamilyError, match=r"own.en.md, line 4: '## steps' needs a line 'third"):
        words.entry("steps", "third")
    with pytest.raises(FamilyError, match=r"original.en.md, line 7: 'half' is undefined"):
        words.entry("steps", "half")


@pytest.mark.parametrize("language", ["en", "bn"])
def test_a_copy_without_any_entries_prints_and_passes_as_the_original_does(tmp_path, language):
    built_in = open_bank().find("cuped")
    text = built_in.wording_path(language).read_text("utf-8")
    bare = re.sub(r"(?ms)^(## (?:parts|steps|labels|slips)\n).*?(?=^## )", r"\1", text)
    assert "no-root:" not in bare
    (tmp_path / f"{language}.md").write_text(bare, "utf-8")
    reworded = Listing(built_in.folder, tmp_path)
    ours, theirs = (seeded_exercise(load_family(x), "1", language) for x in (reworded, built_in))
    assert ours == theirs
    assert list(wording_faults(reworded)) == []
