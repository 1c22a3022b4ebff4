"""The built-in derivations, from their oracles to a marked class."""

import zipfile
from pathlib import Path

import openpyxl
import pytest
from msgspec.structs import astuple, replace

from helpers.command_line import families, homework, papers, refusal, run, table, text
from mlgen.api.families import draw_exercise, list_families
from mlgen.assignment.manifest_file import read_manifest
from mlgen.checks.expressions import expression_faults, oracle_faults, printed_elsewhere
from mlgen.expressions.tree import names_in
from mlgen.families.bank import open_bank
from mlgen.families.derivations import FOLDER, derivations
from mlgen.marking.answer_index import AnswerIndex
from mlgen.marking.marker import Marker
from mlgen.questions.own.family import question_family
from mlgen.render.terminal import exercise_text


@pytest.mark.parametrize("name", derivations())
def test_a_derivation_is_confirmed_and_gives_nothing_away(name):
    listing, drawn = derivations()[name], [draw_exercise(name, seed) for seed in range(2)]
    for each in drawn:
        assert [*oracle_faults(each), *expression_faults(each), *printed_elsewhere(each)] == []
    parts = drawn[0].parts
    assert all(part.solution and part.slips and part.asks == "reason" for part in parts)
    assert all(blank.expression.terms for part in parts for blank in part.blanks)
    later = [blank.expression for part in parts[1:] for blank in part.blanks]
    assert all(rules.follows or rules.stands_alone for rules in later)
    assert (drawn[0].points, drawn[0].title) == (listing.metadata.points, listing.title())
    assert listing.title() in exercise_text(drawn[0])
    question = question_family(name, listing.text).question
    in_answers = {x for part in question.parts for e in part.expressions for x in names_in(e.tree)}
    assert in_answers >= {*question.numbers.drawn_names}
    assert question.numbers.combinations >= 1000


def test_a_made_up_first_step_earns_no_later_one():
    def verdicts(name, **typed):
        row = {f"1{label}": text for label, text in typed.items()}
        marks = Marker().mark(draw_exercise(name, 1), 1, row)
        return [part.blanks[0].verdict for part in marks if part.blanks[0].typed]

    assert verdicts("derive-bernoulli-mle", a="pSn", b="Sn") == ["wrong", "review"]
    repeated = "G^2/(H+1) + GH - 3G + H"
    assert verdicts("derive-xgboost-leaf", a=repeated, c=repeated) == ["wrong", "wrong"]


@pytest.mark.parametrize(
    ("name", "first", "wrong", "later", "followed"),
    [
        ("poisson-mle", "c", "(xbar/{a}-{c})/{a}", "d", "({a}lambda+{c})/({a}^4 n)"),
        (
            "least-squares-slope",
            *("a", "-2x(y-{b}-w(x-{a}))"),
            *("b", "-2(S_xy-{b}S_x-w(S_xx-{a}S_x))"),
        ),
        (
            "xgboost-leaf",
            *("c", "{c}-G^2/(H+{l})"),
            *("d", "G_L^2/(H_L+{l})+G_R^2/(H_R+{l})-G^2/(H+{l})-{c}"),
        ),
    ],
)
def test_a_variance_a_sum_and_a_gain_follow_through(name, first, wrong, later, followed):
    drawn = draw_exercise(f"derive-{name}", 1)
    for typed, verdict in ((followed, "follow-through"), (f"3*({followed})", "wrong")):
        row = {f"1{first}": wrong, f"1{later}": typed}
        marks = Marker().mark(drawn, 1, {k: x.format(**drawn.given) for k, x in row.items()})
        assert marks["abcd".index(later)].blanks[0].verdict == verdict


def test_a_range_that_is_only_for_marking_is_not_printed():
    drawn = draw_exercise("derive-geometric-mle", 1)
    assert "$0 < p < 1$; $S$ (a whole number)" in drawn.statement
    assert 60 in [*map(astuple, drawn.parts[0].blanks[0].expression.symbols)][1]


def test_no_titles_takes_theirs_off_a_paper_that_asks_for_no_rounding():
    homework("--families derive-svm-dual --no-titles", {"1": "Ada"})
    printed = text("hw/papers/1_Ada.pdf")
    assert "Exercise 1" in printed
    assert "The dual of" not in printed
    assert "significant figures" not in printed


def test_the_oracle_refuses_each_slip():
    drawn = draw_exercise("derive-ridge", 1)
    for place, part in enumerate(drawn.parts):
        for slip in part.slips:
            wrong = replace(part, blanks=[replace(part.blanks[0], answer=slip.answer)])
            parts = [*drawn.parts[:place], wrong, *drawn.parts[place + 1 :]]
            assert len([*oracle_faults(replace(drawn, parts=parts))]) == 1


def test_they_have_a_topic_of_their_own_and_are_not_among_all():
    listed = [each.id for each in list_families("derivations")]
    assert len(listed) == len([*FOLDER.glob("*.md")]) >= 15
    assert not {*listed} & {each.id for each in (*open_bank(), *list_families("all"))}


@pytest.mark.usefixtures("blank_pages")
def test_they_are_chosen_by_topic_and_keep_their_numbers():
    homework("--topics derivations --count 2 --difficulty easy")
    before = papers()
    assert len(families("hw")) == 2
    assert len({str(each["exercises"][0]["parts"][0]["answer"]) for each in before.values()}) == 3
    assert "question file" not in homework("--update --title Renamed")
    assert [x["exercises"] for x in papers().values()] == [x["exercises"] for x in before.values()]


@pytest.mark.usefixtures("blank_pages")
def test_a_formula_is_found_on_the_one_paper_that_has_it():
    homework("--families derive-svm-dual")
    index = AnswerIndex(read_manifest(Path("hw")).papers)
    assert [*index.accepting("1a", f"0 + {index.blank('1a', 2).answer}")] == [2]
    assert [*index.accepting("1a", "another question's word")] == []


def test_what_they_cannot_do_is_refused_by_name():
    assert "derive-ridge has no" in refusal("exam --families derive-ridge --format choice")
    Path("e.toml").write_text('[[exercise]]\nfamily = "derive-ridge"\nomit = ["a"]')
    assert "derive-ridge is a derivation" in refusal("exam e.toml")
    assert "edit a copy" in refusal("new derive-ridge --bank mine --reword")
    said = refusal("export moodle --families derive-ridge --variants 1 --out q.xml")
    assert "derive-ridge is left out, because the site's own kinds of question cannot" in said


def test_a_workbook_is_marked_though_it_made_a_formula_of_an_answer():
    homework("--families derive-exponential-mle --fillable", {"001": "Ada Okafor"})
    given = papers()["001"]["exercises"][0]["given"]
    n = given["n"]
    book = openpyxl.Workbook()
    book.active.append(["id", "1a", "1b", "1c", "1d"])
    book.active.append(["001", f"=-{n}*LN(theta)-T/theta", f"T/θ² − {n}/θ", f"T/{n}", "t ln 2"])
    book.save("typed.xlsx")
    with zipfile.ZipFile("typed.xlsx") as old, zipfile.ZipFile("a.xlsx", "w") as new:
        for name in old.namelist():  # as Excel saves it
            content = old.read(name).decode().replace('<c r="B2">', '<c r="B2" t="e">')
            for empty in ("<v></v>", "<v/>", "<v />"):
                content = content.replace(empty, "<v>#NAME?</v>")
            new.writestr(name, content)
    run("grade hw --responses a.xlsx")
    (doubt,) = table("hw/marks/review.csv")
    assert "symbol that the question does not" in str(doubt)
    feedback = text(next(Path("hw/marks/feedback").glob("*.pdf")))
    assert feedback.count("It was read as") == 3
    assert "left out the disks that did not fail" in feedback
    assert feedback.count("Yours follows from your earlier answer") == 2
