"""The API's keyword arguments: visible by name, in step with the flags, and as easy as a file."""

import datetime
import inspect
import pydoc
from pathlib import Path
from typing import get_type_hints

import pytest
from PIL import Image

import mlgen
from helpers.command_line import files, manifest, names_in, run
from mlgen.api.sending import find_connection
from mlgen.assignment import reconcile
from mlgen.cli import main
from mlgen.cli.api_command import ApiCommand
from mlgen.planning.plan import Plan

PUBLIC = [each for name in mlgen.__all__ if inspect.isfunction(each := getattr(mlgen, name))]
COMMANDS = [*main.commands.values(), *main.commands["export"].commands.values()]
BUILDERS = [mlgen.make_exam, mlgen.make_homework]


@pytest.mark.parametrize("function", PUBLIC)
def test_every_argument_has_a_name_and_a_type(function):
    parameters = inspect.signature(function).parameters
    assert all(
        each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL) for each in parameters.values()
    )
    assert get_type_hints(function).keys() == {*parameters, "return"}


@pytest.mark.parametrize("command", [each for each in COMMANDS if isinstance(each, ApiCommand)])
def test_every_flag_is_a_keyword_of_its_function(command):
    flags = {each.name for each in command.params} - {"as_json", "wording"}  # ways to print
    flags -= {"send", "yes", *inspect.signature(find_connection).parameters}  # a second call
    assert flags <= inspect.signature(command.function).parameters.keys()


@pytest.mark.parametrize("function", BUILDERS)
def test_help_shows_every_key_of_an_exam_file(function):
    assert next(iter(inspect.signature(function).parameters)) == "file"
    shown = pydoc.render_doc(function)
    assert [key for key in Plan.__struct_fields__ if f"{key}: " not in shown] == []
    assert "force: bool = False" in shown


@pytest.mark.parametrize("function", BUILDERS)
@pytest.mark.parametrize(
    ("keyword", "advice"),
    [("titel", "'title'"), ("alow_repeats", "'allow_repeats'"), ("slip_credit", r"\[marking\]")],
)
def test_a_misspelt_keyword_gets_advice(function, keyword, advice):
    with pytest.raises(mlgen.MlgenError, match=f"'{keyword}' is not a key.*{advice}"):
        function(**{keyword: 1})


def test_keywords_make_the_same_exam_as_a_file(toys):
    Image.new("RGB", (30, 20)).save("logo.png")
    Path("exam.toml").write_text(
        'seed = 1\ndate = 2030-05-03\nlogo = "logo.png"\ntotal_points = 20\npage = "letter"\n'
        'topics = []\nfamilies = ["apples", "pears"]\n[[exercise]]\nfamily = "apples"\nomit = "a"'
    )
    mlgen.make_exam("exam.toml", out="a")
    mlgen.make_exam(
        seed=1,
        date=datetime.date(2030, 5, 3),
        logo=Path("logo.png"),
        total_points=20,
        Page="Letter",
        families="apples, pears",
        exercise=[{"family": "apples", "omit": "a"}],
        out=Path("b"),
    )
    assert files("a") == files("b")
    assert list(manifest("b")["request"].items()) == [
        ("families", ["apples", "pears"]),
        ("total_points", 20),
        ("exercise", [{"family": "apples", "omit": "a"}]),
    ]


@pytest.mark.parametrize(
    "mistake", [{"families": "aples"}, {"logo": "none.png"}, {"avoid": "."}, {"redraw": 1}]
)
def test_a_mistake_in_a_first_build_leaves_no_folder(toys, mistake):
    with pytest.raises(mlgen.MlgenError):
        mlgen.make_exam(**{"families": "apples"} | mistake)
    assert names_in(".") == []


def test_slots_are_planned_once_and_not_again_while_the_request_stays(toys, monkeypatch):
    calls, real = [], reconcile.plan_slots
    monkeypatch.setattr(reconcile, "plan_slots", lambda *given: calls.append(1) or real(*given))
    for _ in range(2):
        run("exam --families apples")
    assert len(calls) == 1


def test_none_is_the_same_as_leaving_a_keyword_out():
    result = mlgen.make_exam(families="cohen-kappa", bank=None, avoid=None, redraw=None)
    assert result.rendered == 1
