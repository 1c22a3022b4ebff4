"""Numbers that are shown with their answers never reach a paper."""

import json
import re
from itertools import islice
from pathlib import Path

import pytest
from click.testing import CliRunner
from msgspec.structs import asdict

import mlgen
from helpers.toy_bank import write_bank
from mlgen.cli import main
from mlgen.families import practice_share as shares
from mlgen.families import variant
from mlgen.families.bank import open_bank
from mlgen.families.family import load_family
from mlgen.generation.family_jobs import FamilyJob, SlotJob, generate_exercises, unpacked
from mlgen.generation.variant_sets import draw_variant_set
from mlgen.model.paper import Slot
from practice.pages import families_in

DICE = "--bank toys --families dice"
# Of two numbers from 6 to 10, the pairs that are kept for practice. Pages rely on this for ever.
PRACTICE = {(9, 10), (10, 9)}
GRADED = {(first, second) for first in range(6, 11) for second in range(6, 11)} - PRACTICE


@pytest.fixture(autouse=True)
def _desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sizes = {"dice": (6, 10), "shown": (15, 15), "secret": (1, 2)}
    toys = {f"toy/{name}": {"low": low, "high": high} for name, (low, high) in sizes.items()}
    write_bank(tmp_path / "toys", toys)


def run(command):
    return CliRunner().invoke(main, command.split(), catch_exceptions=False).output


def family_of(name):
    return load_family(open_bank([Path("toys")]).find(name))


def pairs_in(text):
    return {(int(a), int(b)) for a, b in re.findall(r"buys (\d+) dice\s+and then (\d+)", text)}


def issued():
    papers = json.loads(Path("x/manifest.json").read_text("utf-8"))["papers"]
    return [each["given"] for paper in papers for each in paper["exercises"]]


def set_practice(name, value):
    with Path(f"toys/toy/{name}/family.toml").open("a") as metadata:
        metadata.write(f'practice = "{value}"\n')


def test_a_page_gets_its_whole_share_and_no_more():
    command = f"practice {DICE} --seed 1 --jobs 1 --out page.html --variants"
    run(f"{command} {len(PRACTICE)}")
    variants = families_in(Path("page.html").read_text("utf-8"))["dice"]["variants"]
    assert pairs_in("".join(each["html"] for each in variants)) == PRACTICE
    refusal = run(f"{command} 20")
    assert f"only {len(PRACTICE)} of the 20 variants. Most are kept for papers" in refusal


@pytest.mark.parametrize(
    "options", [{}, {"format": "choice"}, {"format": "quick"}, {"omit": ("double",)}]
)
def test_papers_get_all_the_rest_and_repeat_rather_than_take_more(options):
    papers = {str(number): "en" for number in range(40)}
    slots = [SlotJob(1, Slot("dice", **options), to_draw=list(papers))]
    made = generate_exercises(
        FamilyJob(("1", "practice"), True, set(), open_bank([Path("toys")]), papers, "en", slots)
    )
    givens = (json.loads(unpacked(each)[0])["given"] for each in made.values())
    assert {tuple(each.values()) for each in givens} == GRADED


def test_an_export_gets_what_papers_get():
    command = f"export moodle {DICE} --seed 1 --out bank.xml --variants"
    run(f"{command} {len(GRADED)}")
    assert pairs_in(Path("bank.xml").read_text("utf-8")) == GRADED
    assert "kept for practice" in run(f"{command} {len(GRADED) + 1}")


def test_show_and_the_catalogue_work_practice_numbers(monkeypatch):
    for _ in range(5):
        (pair,) = pairs_in(run("show dice --bank toys"))
        assert pair in PRACTICE
    worked = []
    monkeypatch.setattr(
        "mlgen.render.documents.document_pdf", lambda *_, entries: worked.extend(entries) or b""
    )
    run("catalogue --topics stats")
    assert len(worked) > 5
    for summary, exercise in worked:
        family = family_of(summary.id)
        assert shares.is_for_practice(family, family.read_givens(exercise.given))


def test_order_and_labels_do_not_change_the_share():
    family = family_of("entropy-kl")
    for drawn in islice(shares.practice_variants(family, "test"), 10):
        lists = {name: each[::-1] for name, each in asdict(drawn.given).items()}
        for unit in ("bits", "nats"):
            disguised = family.read_givens(lists | {"unit": unit})
            assert shares.is_for_practice(family, disguised)


def test_a_family_can_be_split_by_order_too():
    set_practice("dice", "givens")
    drawn = islice(shares.practice_variants(family_of("dice"), "test"), 30)
    pairs = {(each.given.first, each.given.second) for each in drawn}
    assert pairs != {pair[::-1] for pair in pairs}


def test_only_practice_numbers_are_solved_for_a_page(monkeypatch):
    solved, solve = [], variant.solve_variant
    monkeypatch.setattr(
        variant, "solve_variant", lambda *given: solved.append(given) or solve(*given)
    )
    list(islice(shares.practice_variants(family_of("dice"), "test"), 20))
    assert len(solved) == 20


@pytest.mark.parametrize("name", ["svd-low-rank", "conv-parameters", "adam", "cohen-kappa"])
def test_the_smallest_families_have_a_hundred_for_practice(name):
    drawn = draw_variant_set(family_of(name), 100, "test", for_practice=True)
    assert len({each.variant.given_key for each in drawn}) == 100


def test_the_sample_keeps_its_numbers_and_no_other_seed_gets_them(monkeypatch):
    mlgen.make_exam(seed=42, topics="stats,boosting", out="x", jobs=1)
    exercises = json.loads(Path("x/manifest.json").read_text("utf-8"))["papers"][0]["exercises"]
    families = [family_of(each["family"]) for each in exercises]
    givens = [family.read_givens(each) for family, each in zip(families, issued(), strict=True)]
    assert set(map(shares._split_key, families, givens)) <= shares._SAMPLE_KEYS

    sample = variant.solve_variant(families[0], givens[0])
    other = next(shares.graded_variants(families[0], "other"))
    monkeypatch.setattr(shares, "draw_variants", lambda *_: iter([sample, other]))
    assert next(shares.graded_variants(families[0], "43")) is other


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("exam --families shown --allow-repeats --out x", 'put practice = "none" in'),
        ("practice --families secret", 'put practice = "givens" in'),
    ],
)
def test_a_family_with_an_empty_share_is_refused_with_the_fix(command, advice):
    assert advice in run(f"{command} --bank toys --jobs 1")


def test_a_family_kept_off_pages_gives_papers_everything():
    set_practice("shown", "none")
    run("exam --bank toys --families shown --jobs 1 --out x")
    assert issued() == [{"first": 15, "second": 15}]
    command = "practice --bank toys --jobs 1 --variants 1 --families shown"
    assert "Choose other families" in run(command)
    assert '"none": shown.\nWrote' in run(f"{command},dice")
    assert "Counting shown" in run("show shown --bank toys")
