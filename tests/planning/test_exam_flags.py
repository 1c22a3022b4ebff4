from pathlib import Path

import pikepdf
import pytest
from PIL import Image

from helpers.command_line import families, names_in, pages, refusal, run, text
from mlgen.families.bank import open_bank
from mlgen.planning.plan import Plan
from mlgen.planning.slots import plan_slots


def chosen(seed="1", **keys):
    bank = open_bank()
    return [bank.find(slot.family) for slot in plan_slots(Plan(**keys), bank, seed)]


def test_the_main_command_writes_an_exam_spread_over_its_topics():
    run("exam --seed 42 --topics stats,boosting")
    assert {"exam.pdf", "key.pdf", "manifest.json"} <= set(names_in("output/exam"))
    listings = [*map(open_bank().find, families("output/exam"))]
    assert {"stats", "boosting"} <= {topic for each in listings for topic in each.topics}
    assert 50 <= sum(each.metadata.minutes for each in listings) <= 75
    assert all(f"{n}a" in pages("output/exam/key.pdf")[0] for n in range(1, len(listings) + 1))


@pytest.mark.parametrize("seed", "123")
def test_minutes_fill_an_exam_from_all_topics_without_repeats(seed):
    listings = chosen(seed, topics="all", minutes=90)
    assert 80 < sum(each.metadata.minutes for each in listings) <= 90
    assert len(set(listings)) == len(listings)
    # A topic comes again only to fill a gap that no family of a new topic would fit.
    topics = [each.topic for each in listings]
    shortest_new = min(each.metadata.minutes for each in open_bank() if each.topic not in topics)
    for topic in (each for each in set(topics) if topics.count(each) > 1):
        assert min(each.metadata.minutes for each in listings if each.topic == topic) < shortest_new


def test_difficulty_filters():
    listings = chosen(topics="all", count=12, difficulty=("easy", "hard"))
    assert {each.metadata.difficulty for each in listings} <= {"easy", "hard"}
    assert len(set(listings)) == 12


def test_the_duration_follows_minutes_until_the_length_is_given_otherwise(toys):
    run("exam --topics fruit --minutes 17 --difficulty easy,medium --out e")
    assert families("e") == ["apples", "pears"]
    assert "Duration: 17 minutes" in text("e/exam.pdf")
    run("exam --count 1 --update --out e")
    assert "17 minutes" not in text("e/exam.pdf")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("exam --topics friut", "Did you mean 'fruit'"),
        ("exam --topics apples", "--families apples"),
        ("exam --topics tools --difficulty hard", "Widen --difficulty"),
        ("exam --topics fruit --minutes 2", "Raise --minutes"),
        ("exam --topics fruit --minutes 30 --count 2", "length once"),
        ("exam --topics fruit --redraw 1", "nothing in"),
        ("exam --topics fruit --redraw apples", "number on the paper"),
        ("homework --topics fruit", "--roster"),
    ],
)
def test_impossible_flags_are_refused_with_the_fix(toys, flags, message):
    assert message in refusal(flags)
    assert names_in(".") == []


@pytest.mark.parametrize(("place", "by_page"), [("given", [2]), ("sheet", [0, 1]), ("none", [0])])
def test_formulas_go_where_they_are_asked_for(toys, place, by_page):
    Path("exam.toml").write_text('families = "apples, pears"\nspace = 0')
    run(f"exam exam.toml --formulas {place} --out e")
    assert [page.count("addition rule") for page in pages("e/exam.pdf")] == by_page


def test_letter_paper_is_used_throughout_even_for_padding(toys):
    run("exam --families apples --page Letter --versions 2 --out e")
    for name in ("exam.pdf", "key.pdf", "print/marking-sheet.pdf"):
        with pikepdf.open(f"e/{name}") as pdf:
            assert {tuple(map(float, page.mediabox)) for page in pdf.pages} == {(0, 0, 612, 792)}


def test_a_quick_round_has_eight_questions_on_one_page_with_a_one_page_key():
    run("exam --topics stats,boosting --format quick --seed 1 --out e")
    assert len(set(families("e"))) == 8
    assert len(pages("e/exam.pdf")) == len(pages("e/key.pdf")) == 1


def test_every_familys_quick_question_fits_under_a_logo_and_long_instructions():
    Image.new("RGB", (300, 300)).save("logo.png")
    instructions = "Work alone, and put away your notes, your books and your phone. " * 8
    heading = f'logo = "logo.png"\npage = "letter"\ninstructions = "{instructions}"'
    Path("quick.toml").write_text(heading)
    ids = [listing.id for listing in open_bank()]
    for start in range(0, len(ids), 8):
        eight = ",".join(ids[start : start + 8])
        run(f"exam quick.toml --format quick --families {eight} --seed 1 --out {start}")
        assert len(pages(f"{start}/exam.pdf")) == len(pages(f"{start}/key.pdf")) == 1, eight


def test_a_quick_round_too_long_for_one_page_says_so(toys):
    assert "takes 2 pages" in run("exam --families apples --format quick --count 20")


def test_a_quick_round_prints_its_sections(toys):
    Path("exam.toml").write_text(
        'format = "quick"\n[[section]]\ntitle = "Orchard"\n[[section.exercise]]\ntopics = "fruit"'
    )
    run("exam exam.toml --out e")
    assert "Orchard 1. Add" in text("e/exam.pdf")
