import json
import re
import tomllib
from base64 import b64decode
from pathlib import Path

import pytest
import uharfbuzz

from helpers.toy_bank import write_bank
from mlgen.families import practice_share as shares
from mlgen.marking.reading.expressions import DOUBTS
from mlgen.practice.fonts import maths_outlines
from mlgen.practice.templates import FOLDER
from practice.pages import families_in, invoke, make_page

PAGE = Path("page.html")
# The ten families that take most room.
HEAVIEST = (
    "mlp-backprop,gradient-boosting-step,gaussian-process-posterior,svm-dual,svm-margin-hinge,"
    "gmm-em-step,regression-losses,newton-method,gradient-descent-quadratic,mahalanobis-distance"
)


@pytest.fixture(autouse=True)
def _desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_bank(tmp_path / "toys", {"toy/gems": {"low": 1, "high": 5}, "toy/nails": {}})


def sums_on(html, family="gems"):
    """Each variant's two counts."""
    texts = (variant["html"] for variant in families_in(html)[family]["variants"])
    return [
        tuple(map(int, re.search(r"buys (\d) gems\s+and then (\d)", t).groups())) for t in texts
    ]


def issue(options):
    assert invoke(f"exam --bank toys --families gems --seed 1 --out exam {options}").exit_code == 0
    papers = json.loads(Path("exam/manifest.json").read_text("utf-8"))["papers"]
    return {tuple(paper["exercises"][0]["given"].values()) for paper in papers}


def test_a_topic_gives_distinct_variants_of_each_of_its_families():
    families = families_in(make_page(PAGE, "--topics boosting --variants 4"))
    assert {"adaboost-round", "xgboost-split-gain"} <= families.keys()
    for family in families.values():
        assert len({json.dumps(variant["parts"]) for variant in family["variants"]}) == 4


def test_the_printed_seed_gives_the_same_page_and_is_not_in_it():
    output = invoke(f"practice --bank toys --families nails --variants 2 --out {PAGE}").output
    first, seed = PAGE.read_text("utf-8"), output.split()[-1]
    assert make_page(PAGE, f"--bank toys --families nails --variants 2 --seed {seed}") == first
    assert seed not in first
    assert make_page(PAGE, "--bank toys --families nails --variants 2") != first


def test_more_variants_and_families_keep_the_keys_of_progress():
    def keys(options):
        html = make_page(PAGE, f"--bank toys --seed 1 {options}")
        return re.search(r'data-family="nails" data-keys="([^"]+)"', html)[1].split()

    assert keys("--families cuped,nails --variants 5")[:2] == keys("--families nails --variants 2")


def test_an_exam_with_the_same_seed_and_name_has_other_numbers():
    assert not invoke(
        "exam --bank toys --families nails --seed 1 --name practice --out x"
    ).exit_code
    exercise = json.loads(Path("x/manifest.json").read_text("utf-8"))["papers"][0]["exercises"][0]
    variants = families_in(make_page(PAGE, "--bank toys --families nails --seed 1"))["nails"]
    totals = [variant["parts"][0]["blanks"][0]["answer"] for variant in variants["variants"]]
    assert len(totals) == 20
    assert exercise["parts"][0]["answer"] not in totals


def test_avoid_keeps_out_issued_givens_always_and_answers_while_others_last(monkeypatch):
    options = "--bank toys --families gems --seed 1"
    with monkeypatch.context() as patch:  # papers from before the shares could have any numbers
        patch.setattr(shares, "_PRACTICE_ONE_IN", 2**70)
        issued = issue("--versions 3")
    monkeypatch.setattr(shares, "_PRACTICE_ONE_IN", 1)
    totals = {sum(pair) for pair in issued}
    assert issued < set(sums_on(make_page(PAGE, f"{options} --variants 25")))

    few = sums_on(make_page(PAGE, f"{options} --variants 9 --avoid exam"))
    assert len(set(few)) == 9
    assert not totals & {sum(pair) for pair in few}

    result = invoke(f"practice {options} --variants 22 --avoid exam --out {PAGE}")
    rest = set(sums_on(PAGE.read_text("utf-8")))
    assert len(rest) == 22
    assert not rest & issued
    shared = sum(sum(pair) in totals for pair in rest)
    assert f"{shared} of its variants share" in result.output

    result = invoke(f"practice {options} --variants 23 --avoid exam --out {PAGE}")
    assert "only 22 of the 23" in result.output


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("", "--topics or --families"),
        ("--topics bosting", "Did you mean 'boosting'"),
        ("--families adaboost-round --difficulty tough", "easy, medium or hard"),
        ("--families adaboost-round --variants 0", "--variants"),
        ("--topics all --variants 500", "fewer --variants"),
        ("--families adaboost-round --avoid toys", "manifest.json"),
        ("--families adaboost-round --lang xx", "The languages are"),
        ("--families adaboost-round --out exam.pdf", "ending in .html"),
        ("--families adaboost-round --title " + "x" * 201, "Shorten"),
    ],
)
def test_bad_input_gets_its_fix_and_writes_nothing(options, advice):
    result = invoke(f"practice {options}")
    assert result.exit_code
    assert advice in result.output
    assert [path.name for path in Path().iterdir()] == ["toys"]


def test_ten_heavy_families_with_twenty_variants_stay_under_3_mb():
    assert len(families_in(make_page(PAGE, f"--families {HEAVIEST} --seed 1"))) == 10
    assert PAGE.stat().st_size < 3_000_000


def test_the_bengali_font_is_there_just_when_it_is_needed():
    options = "--bank toys --families nails --variants 1"
    face = r"font-family:mlgen-bengali;src:url\(data:font/ttf;base64,([^)]+)\)"
    assert not re.search(face, make_page(PAGE, options))
    font = b64decode(re.search(face, make_page(PAGE, f"{options} --title অনুশীলন"))[1])
    assert {*map(ord, "অনুশীলন০৯")} <= set(uharfbuzz.Face(font).unicodes)
    assert len(font) < 100_000


def test_a_family_with_no_translation_is_named_and_marked_as_english():
    result = invoke(f"practice --bank toys --families nails --variants 1 --lang bn --out {PAGE}")
    assert "In English, for want of a Bengali wording: nails." in result.output
    html = PAGE.read_text("utf-8")
    assert '<html lang="bn">' in html
    assert 'lang="en">You forgot' in families_in(html)["nails"]["variants"][0]["html"]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.toml")), ids=lambda path: path.name)
def test_each_language_keeps_the_names_and_placeholders_of_english(path):
    english, own = (tomllib.loads(each.read_text("utf-8")) for each in (FOLDER / "en.toml", path))
    for name in own.keys() - {"topics"}:
        wanted, found = (set(re.findall(r"\{.*?\}", each[name])) for each in (english, own))
        assert found == wanted, name


def test_every_doubt_that_the_reading_raises_has_a_sentence():
    script = (FOLDER / "reading.js").read_text("utf-8")
    raised = set(re.findall(r'(?:return|null,|[?:]) "([a-z_]+)"', script)) | DOUBTS.keys()
    sentences = tomllib.loads((FOLDER / "en.toml").read_text("utf-8"))
    assert {f"doubt_{each}" for each in raised} == {n for n in sentences if n.startswith("doubt_")}


def test_outlines_have_only_pairs_of_numbers_as_the_script_expects():
    paths = "".join(path for _, path in maths_outlines(range(200)))
    moves = re.findall("([A-Z])([^A-Z]*)", paths)
    sizes = {(command, len(numbers.split())) for command, numbers in moves}
    assert sizes == {("M", 2), ("L", 2), ("Q", 4), ("Z", 0)}
