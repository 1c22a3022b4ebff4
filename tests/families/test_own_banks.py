import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from helpers.command_line import homework, invoke, papers, refusal, run, text
from mlgen.checks.one_family import check_family
from mlgen.cli.authoring import report_lines
from mlgen.families.bank import open_bank
from mlgen.families.family import load_family

FAMILY = Path("bank/stats/my_test")


def start(*edits):
    run("new stats/my-test --bank bank")
    for name, old, new in edits:
        source = (FAMILY / name).read_text("utf-8")
        assert old in source
        (FAMILY / name).write_text(source.replace(old, new), "utf-8")


def place_of(name, fragment):
    lines = enumerate((FAMILY / name).read_text("utf-8").splitlines(), 1)
    return f"{name}, line {next(number for number, line in lines if fragment in line)}:"


def checked(draws=0):
    family = load_family(open_bank([Path("bank")]).find("my-test"))
    return "\n".join(report_lines(check_family(family, 10, draws), " --bank bank", True))


@pytest.mark.parametrize(
    ("name", "old", "new", "complaint"),
    [
        ("en.md", "{{ given.deviation }}", "{{ given.spread }}", "story phrase 'spread'"),
        ("en.md", "Their mean is", "{{ nobody }} says", "'nobody' is undefined"),
        ("en.md", "by $n$ instead", r"by $\frak{n$ instead", "cannot be typeset"),
        ("family.py", r'"\mathrm{SE}"', r'"\mathrom{SE}"', "cannot be typeset"),
        ("family.py", "deviation / divisor", "deviation / devisor", "NameError"),
        (
            "family.py",
            "    claimed = random",
            "    claimed = 1 // (random.integer(0, 1999))\n    claimed = random",
            "division by zero",
        ),
    ],
)
def test_a_mistake_is_reported_with_its_line_and_a_command_that_shows_it(name, old, new, complaint):
    start((name, old, new))
    report, place = checked(draws=10_000), place_of(name, new.splitlines()[0])
    assert re.search(f"{re.escape(place)}.*{complaint}", report), report
    shown = refusal(re.search("see: mlgen (.*)", report)[1])
    assert place in shown
    assert complaint in shown


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        (("family.py", "else sqrt(size)", "else float(size) ** 0.5"), "uses a bare float"),
        (
            ("family.toml", "points = 5", "points = 6"),
            r"family.toml, line \d+: the parts add up to 5",
        ),
        (("family.toml", ', "delivery"', ""), "add the story 'delivery'"),
    ],
)
def test_a_mistake_that_still_prints_is_caught(edit, complaint):
    start(edit)
    assert re.search(complaint, checked())


def test_the_stored_bank_of_format_1_opens_passes_and_prints():
    bank = shutil.copytree(Path(__file__).parents[1] / "samples/bank", "stored")
    assert (
        check_family(load_family(open_bank([Path(bank)]).find("paired-t-test")), 100).faults == []
    )
    Path("exam.toml").write_text(
        'families = "paired-t-test"\n[[exercise]]\npools = "paired-designs"\n'
    )
    run("exam exam.toml --bank stored --out own")
    assert "t table" in text("own/exam.pdf")


def test_a_family_at_the_wrong_depth_is_refused():
    start()
    shutil.copytree(FAMILY, "bank/other_test")
    assert "other_test is misplaced" in refusal("check --bank bank")


def test_too_few_variants_point_at_the_draw():
    start(("family.py", "random.decimal(30, 90, step=5)", "50"), ("family.py", "20, 80", "20, 20"))
    assert re.search(f"{place_of('family.py', 'def draw')} only \\d+ distinct", checked())


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        (("family.py", 'step="0.1"', "step=0.1"), "made from a float"),
        (("family.py", 'r"\\bar{x}"', '"\\bar{x}"'), r"family.py, line \d+: .*an r before"),
        (
            ("family.py", 'need_positive("deviation", "critical")', 'need(True, "size", "")'),
            "name, then",
        ),
        (("family.py", "def solve(", "def solve(("), r"family.py, line \d+: SyntaxError"),
        (("family.py", "def solve(", "def work_out("), "needs to define `solve`"),
        (("family.toml", "minutes", "minuets"), "family.toml: .*minuets"),
        (("family.toml", "format = 1", "format = 2"), "Upgrade mlgen"),
        (("family.toml", '"no-square-root"', '"root"'), r"family.toml, line \d+: main_slip must"),
    ],
)
def test_a_broken_family_stops_an_exam_with_one_message(edit, complaint):
    start(edit)
    assert re.search(complaint, refusal("exam --bank bank --families my-test"))


def test_a_duplicate_id_names_both_folders():
    start()
    shutil.copytree(FAMILY, "second/extra/my_test")
    complaint = refusal("list --bank bank --bank second")
    assert re.search("stats.my_test and .*extra.my_test have the same id", complaint)


@pytest.mark.parametrize("name", ["my-test", "../../x", "other/my-test", "stats/my-test", "all/x"])
def test_new_refuses_bad_and_taken_names_and_writes_nothing(name):
    start()
    before = sorted(Path().rglob("*"))
    refusal(f"new {shlex.quote(name)} --bank bank")
    assert sorted(Path().rglob("*")) == before


def test_a_folder_that_is_no_bank_is_refused():
    start()
    assert "is not a bank" in refusal(f"list --bank {FAMILY}")


def test_workers_draw_an_own_family_and_follow_through_needs_the_bank_again():
    start()
    class_of_four = {str(number): f"Student {number}" for number in range(1, 5)}
    homework("--bank bank --families my-test --seed workers --jobs 2", class_of_four)
    exercise = papers()["1"]["exercises"][0]
    given, error = exercise["given"], round(1.5 * exercise["parts"][0]["answer"], 3)
    z = (given["sample_mean"] - given["claimed_mean"]) / error
    Path("answers.csv").write_text(f"id,1a,1b\n1,{error},{z:.4g}\n")

    def verdict(flags):
        command = f"grade hw --responses answers.csv --json --no-feedback --no-report {flags}"
        return json.loads(invoke(command).stdout)[0]["parts"][1]["blanks"][0]["verdict"]

    assert (verdict("--bank bank"), verdict("")) == ("follow-through", "review")
    assert "--bank" in refusal("key hw --recompute")
    assert "changed: none" in run("key hw --recompute --bank bank")


def test_a_rewording_changes_the_words_and_nothing_else():
    run("new cohen-kappa --reword --bank bank")
    wording = Path("bank/stats/cohen_kappa/en.md")
    assert list(wording.parent.iterdir()) == [wording]
    # As Notepad saves it.
    words = wording.read_text("utf-8").replace("Find Cohen's", "Work out Cohen's")
    wording.write_text(words, "utf-8-sig", newline="\r\n")
    run("exam --families cohen-kappa --seed 1 --out own --bank bank")
    run("exam --families cohen-kappa --seed 1 --out usual")
    own, usual = (papers(folder)["A"]["exercises"][0] for folder in ("own", "usual"))
    assert (own["title"], own["steps"]) == (usual["title"], usual["steps"])
    assert "Work out Cohen" in text("own/exam.pdf")


def test_a_rewording_that_drops_data_is_caught():
    run("new cohen-kappa --reword --bank bank")
    wording = Path("bank/stats/cohen_kappa/en.md")
    wording.write_text(
        wording.read_text("utf-8").replace("{{ given.both_negative }}", "x"), "utf-8"
    )
    report = check_family(load_family(open_bank([Path("bank")]).find("cohen-kappa")), 1)
    assert "no longer prints given.both_negative" in report.faults[0].message
