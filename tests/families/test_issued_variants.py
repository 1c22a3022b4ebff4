"""Numbers that the first release drew still ask the same parts, with the same answers."""

import json
from pathlib import Path

import pytest

from mlgen.families.bank import open_bank
from mlgen.families.family import load_family
from mlgen.families.single_exercise import seeded_variant
from mlgen.families.variant import solve_variant
from mlgen.model.acceptance import flat, shape_of

SAMPLE = Path(__file__).parents[1] / "samples" / "issued_variants.jsonl"
ISSUED = [json.loads(line) for line in SAMPLE.read_text().splitlines()]


def layout(variant):
    pairs = zip(variant.sheet.questions, variant.blanks, strict=True)
    return {part.name: [part.points, *(each.answer for each in blanks)] for part, blanks in pairs}


@pytest.mark.parametrize("issued", ISSUED, ids=lambda issued: issued["family"])
def test_issued_numbers_keep_their_parts_answers_and_digest(issued):
    family = load_family(open_bank().find(issued["family"]))
    variant = solve_variant(family, family.read_givens(issued["given"]))
    parts, then = layout(variant), issued["parts"]
    assert list(parts) == list(then)
    for now, was in zip(flat([*parts.values()]), flat([*then.values()]), strict=True):
        assert now == (pytest.approx(was, rel=1e-10) if isinstance(was, float) else was)
    assert variant.given_key == issued["digest"]


@pytest.mark.parametrize("issued", ISSUED[::2], ids=lambda issued: issued["family"])
def test_a_late_joiner_gets_the_same_parts_points_and_boxes(issued):
    def boxes(parts):
        return [(name, each[0], shape_of(each[1:])) for name, each in parts.items()]

    variant = seeded_variant(load_family(open_bank().find(issued["family"])), "late")
    assert boxes(layout(variant)) == boxes(issued["parts"])


def test_every_wording_states_its_later_givens():
    for listing in open_bank():
        for path in listing.wordings.values():
            text = path.read_text(encoding="utf-8")
            assert all(f"given.{name}" in text for name in listing.metadata.later_givens), path
