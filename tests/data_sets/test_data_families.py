"""The built-in exercises with a data set, and a user's own."""

import shutil
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from helpers.command_line import refusal, run
from helpers.key_code import WITH_DATA, program, unprinted_answers
from mlgen.api.families import draw_exercise, list_families
from mlgen.author import DataGivens, as_csv
from mlgen.checks.one_family import variant_faults
from mlgen.families.bank import open_bank
from mlgen.families.family import load_family
from mlgen.families.single_exercise import worded
from mlgen.families.variant import draw_variants
from mlgen.marking.marker import Marker
from mlgen.model.acceptance import accepts
from mlgen.model.paper import PageSettings
from mlgen.render.line_width import code_columns
from mlgen.support.locations import BUILT_IN_BANK


@pytest.mark.parametrize("name", WITH_DATA)
def test_the_oracle_and_the_python_code_give_the_key(name, capsys):
    family = load_family(open_bank().find(name))
    variants = draw_variants(family, "test")
    for place, story in enumerate(family.metadata.stories):
        variant = next(each for each in variants if each.story == story)
        assert [*variant_faults(variant, thorough=not place)] == []
        exercise = worded(variant, ["test"], "en")
        exec(program(exercise, "python"), {})
        assert unprinted_answers(exercise, capsys.readouterr().out) == []
        assert 150 < exercise.data.text.count("\n") < 500
        code = program(exercise, "python") + program(exercise, "r")
        assert max(map(len, code.splitlines())) <= code_columns(PageSettings())
        assert {part.asks for part in exercise.parts} & {"interpret", "choose"}


def test_they_have_a_topic_of_their_own():
    assert len(WITH_DATA) >= 10
    others = {*open_bank().topics(), "all"} - {"data"}
    assert not {*WITH_DATA} & {each.id for each in list_families(others)}
    assert {each.formats for each in list_families("data")} == {("worked",)}


def test_scikit_learn_is_right_without_its_penalty_though_it_stops_early():
    for seed in range(3):
        exercise = draw_exercise("data-logistic", seed)
        table = pd.read_csv(StringIO(exercise.data.text), index_col=0)
        x = pd.get_dummies(table.iloc[:, :3], drop_first=True)
        first = exercise.parts[0]
        plain, usual = (LogisticRegression(C=c).fit(x, table.iloc[:, 3]) for c in (1e12, 1))
        assert accepts(first.blanks[0], plain.coef_[0, 2])
        row = {"1a.1": f"{usual.coef_[0, 2]:.5f}", "1a.2": f"{np.exp(usual.coef_[0, 2]):.5f}"}
        assert Marker().mark(exercise, 1, row)[0].slip == "default-penalty"


def test_a_file_reads_back_as_it_was_written():
    columns = {"n": [1.0, np.nan], "x": [-0.0, 2.5], "is": [True, False], "who": ["a, b", "c"]}
    given = DataGivens(as_csv(columns))
    assert given.csv == 'n,x,is,who\n1,0.0,1,"a, b"\n,2.5,0,c\n'
    assert given.headings == [*columns]
    np.testing.assert_equal(given.columns, [*columns.values()])


def test_what_they_cannot_do_is_said_by_name():
    assert "data-pca has no questions" in refusal("exam --families data-pca --format choice")
    assert "data-pca has no conclusion" in refusal("show data-pca --conclude")
    Path("given.json").write_text("{}")
    assert "data-pca draws its own data set" in refusal("solve data-pca --given given.json")
    assert "English" in run("show data-pca --seed 1 --lang bn")


def test_a_users_own_family_has_a_file_too():
    folder = Path("mine/labs/my_lab")
    shutil.copytree(BUILT_IN_BANK / "data/data_cuped", folder)
    (folder / "code.md").unlink()
    said = run("show my-lab --bank mine --seed 1 --data saved")
    (file,) = Path("saved").iterdir()
    assert f"Use the data file {file.name}" in said.replace("`", "")
    assert "my-lab" in run("list --topics labs --bank mine")
    shutil.copytree(folder, other := Path("other/labs/my_lab"))
    listing = other / "family.toml"
    listing.write_text(listing.read_text().replace("has_data = true", 'quick_step = "z"'))
    assert "has_data = true" in refusal("show my-lab --bank other")
