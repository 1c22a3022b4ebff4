"""list, show, solve and catalogue, as the public contract has them."""

import json
import subprocess
import sys

import pypdfium2
import pytest
from click.testing import CliRunner

import mlgen
from mlgen.cli import main

KAPPA = {
    "both_positive": 45,
    "only_first_positive": 15,
    "only_second_positive": 10,
    "both_negative": 30,
}


def run(*arguments, **options):
    return CliRunner().invoke(
        main, [str(each) for each in arguments], catch_exceptions=False, **options
    )


def solved(family, given):
    return run(
        "solve",
        family,
        "--given",
        "-",
        "--json",
        input=given if isinstance(given, str | bytes) else json.dumps(given),
    )


def test_list_gives_ids_titles_and_topics():
    families = {each["id"]: each for each in json.loads(run("list", "--json").stdout)}
    assert len(families) >= 63
    assert families["kaplan-meier"]["topics"] == ["stats", "survival"]
    assert families["cohen-kappa"]["title"] == "Cohen's kappa"
    easy = run("list", "--topics", "Stats", "--difficulty", "easy").stdout
    assert "cohen-kappa" in easy
    assert "kaplan-meier" not in easy


def test_show_gives_the_contracts_fields_and_repeats_by_seed():
    first, again, other = (
        run("show", "cohen-kappa", "--seed", seed, "--json").stdout for seed in (1, 1, 2)
    )
    assert first == again != other
    exercise = json.loads(first)
    assert exercise["given"].keys() == KAPPA.keys()
    assert all(step.keys() == {"name", "value"} for step in exercise["steps"])
    assert [part["label"] for part in exercise["parts"]] == ["a", "b", "c"]
    assert exercise["parts"][1].keys() >= {"points", "answer", "tolerance", "slips"}
    assert exercise["parts"][1]["slips"][0]["name"] == "assumed-half"


@pytest.mark.parametrize("family", [each.id for each in mlgen.list_families()])
def test_show_prints_text_with_no_tex_left(family):
    text = run("show", family, "--seed", 1).stdout
    assert "Lesson." in text
    assert not any(mark in text for mark in ("$", "\\frac", "\\text"))


def test_solve_takes_back_what_show_printed():
    shown = run("show", "kaplan-meier", "--seed", 5, "--json").stdout
    answers = [
        [part["answer"] for part in json.loads(each)["parts"]]
        for each in (shown, solved("kaplan-meier", shown).stdout)
    ]
    assert answers[0] == answers[1]


def test_solve_works_the_leukaemia_trial():
    """The 6-MP arm of Freireich and others (1963), whose curve is in every textbook."""
    weeks = [6, 6, 6, 6, 7, 9, 10, 10, 11, 13, 16, 17, 19, 20, 22, 23, 25, 32, 32, 34, 35]
    relapsed = [1, 1, 1, 0, 1, 0, 1, 0, 0, 1, 1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0]
    exercise = mlgen.solve_exercise(
        "kaplan-meier", {"durations": weeks, "event_observed": relapsed, "standard_error_time": 23}
    )
    steps = {step.name: step.value for step in exercise.steps}
    assert steps["survival"] == pytest.approx(
        [0.857, 0.807, 0.753, 0.690, 0.627, 0.538, 0.448], abs=5e-4
    )
    assert (steps["median"], round(steps["standard_error"], 4)) == ("23", 0.1346)


def test_solve_works_the_fifteen_p_values_of_benjamini_and_hochberg():
    p_values = [
        0.0001,
        0.0004,
        0.0019,
        0.0095,
        0.0201,
        0.0278,
        0.0298,
        0.0344,
        0.0459,
        0.324,
        0.4262,
        0.5719,
        0.6528,
        0.759,
        1,
    ]
    exercise = json.loads(solved("multiple-testing", {"p_values": p_values, "alpha": 0.05}).stdout)
    steps = {step["name"]: step["value"] for step in exercise["steps"]}
    assert (steps["bonferroni_rejections"], steps["bh_rejections"]) == (3, 4)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_solve_reads_files_as_windows_saves_them(encoding):
    assert (
        solved("cohen-kappa", json.dumps(KAPPA).encode(encoding)).stdout
        == solved("cohen-kappa", KAPPA).stdout
    )


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (KAPPA | {"both_positive": -1}, "'both_positive'"),
        (KAPPA | {"both_positive": 4.5}, "'both_positive': expected a whole number"),
        (KAPPA | {"both_negatve": 1}, "Did you mean 'both_negative'?"),
        ({"both_positive": 1}, "'only_first_positive' is missing"),
        ('{"both_positive": 1,}', "not valid JSON"),
        ('{"both_positive": 1, "both_positive": 2}', "given twice"),
        ("[1]", "one JSON object"),
        pytest.param(" " * 1_000_001, "limit of 1 MB", id="huge"),
    ],
)
def test_solve_refuses_with_the_cause(given, message):
    result = solved("cohen-kappa", given)
    assert result.exit_code == 1
    assert message in result.stderr


@pytest.mark.parametrize("alpha", ["NaN", "1e999", '"1/0"', "true", "null"])
def test_solve_refuses_what_is_no_number(alpha):
    assert (
        "'alpha'"
        in solved("multiple-testing", f'{{"p_values": [0.1, 0.2], "alpha": {alpha}}}').stderr
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["show", "kapa"], "Did you mean 'cohen-kappa'?"),
        (["show", "kaplan-meir"], "Did you mean 'kaplan-meier'?"),
        (["list", "--topics", "bosting"], "Did you mean 'boosting'?"),
        (["list", "--topics", "cuped"], "Use --families cuped"),
        (["list", "--difficulty", "tough"], "easy, medium or hard"),
    ],
)
def test_a_mistyped_name_gets_a_suggestion(arguments, message):
    result = run(*arguments)
    assert result.exit_code == 1
    assert message in result.stderr


def test_the_catalogue_works_each_family_and_its_contents_give_the_pages(tmp_path):
    assert run("catalogue", "--topics", "boosting", "--out", tmp_path / "c.pdf").exit_code == 0
    contents, *pages = (
        page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tmp_path / "c.pdf")
    )
    assert "".join(pages).count("Lesson.") == 3
    for family in mlgen.list_families("boosting"):
        line = next(line for line in contents.splitlines() if family.id in line)
        assert pages[int(line.rpartition(".")[2]) - 2].startswith(family.id)


def modules_after(*arguments, cwd):
    program = "import sys; from mlgen.cli import main; "
    program += "main(sys.argv[1:], standalone_mode=False); print(*sys.modules)"
    return subprocess.check_output(
        [sys.executable, "-c", program, *arguments], cwd=cwd, text=True
    ).split()


def test_help_and_list_import_nothing_heavy(tmp_path):
    for arguments in (["--help"], ["list"]):
        assert not {"numpy", "weasyprint", "jinja2", "faker"} & set(
            modules_after(*arguments, cwd=tmp_path)
        )


def test_an_exam_imports_no_oracle_and_only_its_own_families(tmp_path):
    modules = modules_after("exam", "--families", "cohen-kappa,adam", cwd=tmp_path)
    assert (
        sum(name.startswith("_mlgen_family") and name.endswith(".family") for name in modules) == 2
    )
    assert not {"sklearn", "statsmodels", "xgboost", "sympy", "autograd"} & set(modules)
