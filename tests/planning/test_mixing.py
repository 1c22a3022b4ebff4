import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.command_line import CLASS, homework, manifest, papers, refusal, run
from helpers.toy_bank import write_bank
from mlgen.families.bank import open_bank
from mlgen.planning.exam_file import checked_plan
from mlgen.planning.slots import plan_slots
from mlgen.questions.mixed.weighing import SlotWeights

pytestmark = pytest.mark.usefixtures("blank_pages")
BANK = open_bank()
WEIGHTS = SlotWeights(BANK)
QUICK_FAMILIES = "cohen-kappa,bayes-rule,false-alerts,littles-law-capacity,beta-bernoulli-map"


@pytest.fixture(autouse=True)
def _weighed_once(monkeypatch):
    monkeypatch.setattr(
        "mlgen.planning.slots.SlotWeights",
        lambda bank: WEIGHTS if bank is BANK else SlotWeights(bank),
    )


def planned(seed="1", earlier=(), bank=BANK, **keys):
    return plan_slots(checked_plan({"format": "mixed", **keys}, "test"), bank, seed, earlier)


def ways(slots):
    return {(slot.family, slot.occurrence, slot.format, slot.conclude) for slot in slots}


def substitution(exercises):
    parts = [part for exercise in exercises for part in exercise["parts"]]
    computed = sum(part["points"] for part in parts if part["asks"] == "compute")
    return computed / sum(part["points"] for part in parts)


@settings(max_examples=15)
@given(
    seed=st.integers(0, 999).map(str),
    topics=st.sampled_from(["stats", "mlops,stats"]),
    length=st.just({})
    | st.fixed_dictionaries({"count": st.integers(1, 14)})
    | st.fixed_dictionaries({"minutes": st.integers(15, 120)}),
    more=st.sampled_from([{}, {"total_points": 100}, {"concepts": 1}, {"conclude": False}]),
)
def test_the_half_and_the_length_hold_and_planning_again_changes_nothing(
    seed, topics, length, more
):
    slots = planned(seed, topics=topics, **length, **more)
    assert WEIGHTS.excess(*slots) <= 0
    assert sum(not slot.concept for slot in slots) == length.get("count") or "count" not in length
    assert 0 <= length.get("minutes", WEIGHTS.minutes(slots)) - WEIGHTS.minutes(slots) < 15
    assert planned(seed, slots, topics=topics, **length, **more) == slots


@pytest.mark.parametrize("seed", "123")
def test_a_paper_has_every_kind_and_a_good_share_of_working(seed):
    slots = planned(seed, topics="mlops,stats", count=9)
    assert {slot.format for slot in slots} == {"worked", "find-error", "predict", "reverse"}
    worked = [slot for slot in slots if slot.format == "worked"]
    assert all(slot.conclude for slot in worked)
    assert WEIGHTS.points(worked)[1] >= 0.4 * WEIGHTS.points(slots)[1]


def test_a_short_paper_of_long_exercises_still_has_one_worked():
    for seed in map(str, range(10)):
        assert "worked" in {slot.format for slot in planned(seed, topics="boosting", count=4)}


def test_a_longer_paper_or_a_larger_bank_keeps_what_is_issued():
    issued = planned(topics="mlops", minutes=30)
    assert ways(issued) < ways(planned(earlier=issued, topics="mlops", minutes=60))
    grown = open_bank([write_bank(Path("own"), {f"mlops/toy{n}": {} for n in range(9)})])
    assert ways(issued) <= ways(planned(earlier=issued, bank=grown, topics="mlops", minutes=30))


def test_an_issued_format_changes_only_if_the_half_needs_it():
    issued = planned(families=QUICK_FAMILIES)
    worked = [slot.family for slot in issued if slot.format == "worked"]
    slots = planned(earlier=issued, families=worked)
    assert WEIGHTS.excess(*slots) <= 0
    assert len(ways(slots) & ways(issued)) == 1


def test_papers_keep_to_the_half_through_an_update_and_a_late_joiner():
    homework(f"--families {QUICK_FAMILIES} --format mixed --seed 1", {"001": "Ada Okafor"})
    before = papers()["001"]["exercises"]
    homework(f"--families {QUICK_FAMILIES},cuped --format mixed --seed 1 --update", CLASS)
    assert papers()["001"]["exercises"][:5] == before
    assert len(shares := {substitution(each["exercises"]) for each in papers().values()}) == 1
    assert 0.35 < shares.pop() <= 0.5


def test_a_mixed_section_keeps_to_the_half_by_itself():
    Path("q.md").write_text("# Mine (4 points)\nAdd 2 and 2.")
    Path("e.toml").write_text(
        '[[exercise]]\nfamily = "cuped"\n[[section]]\ntitle = "B"\nformat = "Mixed"\nexercise = ['
        f'{{families = "{QUICK_FAMILIES}"}}, {{file = "q.md"}},'
        '{family = "pca", omit = "b,c,d,e"}]'
    )
    run("exam e.toml --out e --seed 1")
    first, *rest = papers("e")["A"]["exercises"]
    assert substitution([first]) == 1
    assert substitution(rest) <= 0.5
    assert [part["name"] for part in rest[-1]["parts"]] == ["covariance"]
    assert manifest("e")["slots"][1]["section"] == "B"


def test_own_formats_and_conclusions_are_respected():
    exercise = [{"family": "cuped", "format": "choice"}, {"families": QUICK_FAMILIES}]
    assert planned(exercise=exercise)[0].format == "choice"
    assert {x.conclude for x in planned(exercise=exercise, conclude="written")} == {"written"}
    assert {x.conclude for x in planned(exercise=exercise, conclude=False)} == {""}


def test_a_family_with_no_other_format_is_passed_over_or_made_up_for():
    assert all(WEIGHTS.excess(*planned(str(n), topics="stats", count=1)) <= 0 for n in range(20))
    slots = planned(families="multiple-testing", topics="stats", minutes=40)
    assert (slots[0].family, slots[0].format) == ("multiple-testing", "worked")


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--families multiple-testing", "8 of their 10 points .* from multiple-testing,"),
        ("--topics mlops --minutes 2", r"take \d minutes. Raise --minutes"),
        (f"--families {QUICK_FAMILIES} --minutes 12", r"take \d\d minutes. Raise --minutes"),
    ],
)
def test_what_cannot_be_mixed_is_refused_with_the_reason(flags, said):
    assert re.search(said, refusal(f"exam --format mixed {flags}"))


def test_an_export_is_mixed_too():
    run(
        f"export moodle --families {QUICK_FAMILIES} --format mixed "
        "--variants 1 --seed 1 --out q.xml"
    )
    assert all(
        words in Path("q.xml").read_text("utf-8") for words in ("No error", "What happens to")
    )
