import shutil
from pathlib import Path

import msgspec
import pytest

from helpers.command_line import (
    files,
    givens,
    homework,
    manifest,
    names_in,
    papers,
    refusal,
    run,
    text,
)
from mlgen.assignment.manifest_file import read_manifest
from mlgen.planning.exam_file import read_plan
from mlgen.planning.plan import PlanOptions

SAMPLES = Path(__file__).parents[1] / "samples"
pytestmark = pytest.mark.usefixtures("toys")


def test_keys_are_reprinted_as_issued_after_the_family_has_changed(toys):
    homework()
    before = files()
    shutil.rmtree("hw/keys")
    Path("hw/print/keys.pdf").unlink()
    toys(factor=9, verb="sells")
    assert "3 rendered" in run("key hw")
    assert files() == before


def test_one_key_is_found_by_id_or_code():
    homework("--families apples")
    shutil.rmtree("hw/keys")
    run("key hw --student 002")
    run(f"key hw --student {papers()['003']['code'].lower()}")
    assert names_in("hw/keys") == ["002_Ben-Silva.pdf", "003_Chen-Wei.pdf"]
    assert "Did you mean '002'" in refusal("key hw --student 0022")


def test_recompute_lists_the_changed_answers_and_keeps_the_questions(toys):
    homework("--families apples")
    before, totals = files(), {id: sum(each[0].values()) for id, each in givens().items()}
    assert "changed: none" in run("key hw --recompute")
    assert files() == before

    toys(factor=9, verb="sells")
    report = run("key hw --recompute")
    assert "changed: 3" in report
    assert all(f"{id}  1c: {7 * total} -> {9 * total}" in report for id, total in totals.items())
    key = text("hw/keys/001_Ada-Okafor.pdf")
    assert str(9 * totals["001"]) in key
    assert "buys" in key
    assert str(9 * totals["001"]) in Path("hw/print/marking-sheet.csv").read_text("utf-8")
    assert len(manifest()["superseded"]) == 3
    homework("")
    assert all(files()[name] == before[name] for name in before if name.startswith("papers/"))


def test_recompute_refuses_a_family_that_asks_something_else(toys):
    run("exam --families apples --out e")
    before = files("e")
    toys(last="other")
    assert "no longer asks" in refusal("key e --recompute")
    assert files("e") == before


@pytest.mark.parametrize(
    ("content", "advice"),
    [('{"format": 1, "pap', "damaged"), ("[]", "damaged"), ('{"format": 2}', "Upgrade")],
)
def test_an_unreadable_manifest_is_named_and_left_alone(content, advice):
    Path("manifest.json").write_text(content)
    assert advice in refusal("key .")
    assert advice in refusal("exam --families apples --out .")
    assert Path("manifest.json").read_text() == content


def test_a_folder_with_no_manifest_is_left_alone():
    assert "no manifest.json" in refusal("key .")
    assert names_in(".") == []


def holds(read, stored):
    """Whether every stored field was read, with its value."""
    if isinstance(read, msgspec.Struct):
        read = msgspec.structs.asdict(read)
    if isinstance(stored, dict):
        return all(key in read and holds(read[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(read) == len(stored) and all(map(holds, read, stored))
    return read == stored


def test_a_format_1_manifest_opens_whole_and_prints_keys_with_no_family_code(toys):
    toys(families={})
    shutil.copy(SAMPLES / "manifest.json", ".")
    stored, read = manifest("."), read_manifest(Path())
    understood = msgspec.structs.asdict(read.header) | {
        name: [paper.read() for paper in getattr(read, name)] for name in ("papers", "superseded")
    }
    assert holds(understood, stored)
    run("key .")
    assert names_in("keys") == ["001_Ada-Okafor.pdf", "spare-1.pdf"]
    paper, key = papers(".")["001"], text("keys/001_Ada-Okafor.pdf")
    assert paper["code"] in key
    assert all(exercise["title"] in key.replace("’", "'") for exercise in paper["exercises"])
    run(f"key . --student {stored['superseded'][0]['code']}")
    assert len(names_in("keys")) == 3


def test_a_format_1_exam_file_opens_whole():
    source = SAMPLES / "exam.toml"
    read = msgspec.json.decode(msgspec.json.encode(read_plan(source, PlanOptions())))
    assert read | {"file_format": 1} == msgspec.toml.decode(source.read_bytes())
