"""Canvas's QTI 1.2."""

import pytest

from helpers.exports import (
    carried,
    equal,
    imported,
    item,
    key,
    material,
    menu,
    png,
    quiz,
    reason,
    seen,
    zipped,
)

LETTERS = menu("response1", dict(enumerate([*"abcdef", ""], 1)))
NOISY_RANGE = "<vargte>0.1</vargte><varlte>0.30000000000000004</varlte>"
CHOICE = item("multiple_choice", "Which?", LETTERS, [equal(3)])


def feedback(name, html):
    return f'<itemfeedback ident="{name}"><flow_mat>{material(html)}</flow_mat></itemfeedback>'


def formula(steps, listed, tolerance, places=2):
    formulas = "".join(f"<formula>{each}</formula>" for each in steps)
    more = (
        f"<itemproc_extension><calculated><answer_tolerance>{tolerance}</answer_tolerance>"
        f'<formulas decimal_places="{places}">{formulas}</formulas><var_sets><var_set>'
        f'<var name="x">7.0</var><answer>{listed}</answer></var_set></var_sets></calculated>'
        "</itemproc_extension>"
    )
    return item("calculated", "Take [x].", more=more)


@pytest.mark.parametrize(
    ("written", "wanted", "lost"),
    [
        (CHOICE, [{"c"}], ""),
        (
            item(
                "multiple_answers",
                "?",
                LETTERS,
                [f"<and>{equal(1)}<not>{equal(2)}</not>{equal(4)}</and>"],
            ),
            [{"a", "d"}],
            "partly right",
        ),
        (
            item("true_false", "?", menu("response1", {1: "True", 2: "False"}), [equal(2)]),
            [False],
            "",
        ),
        (
            item("true_false", "?", menu("response1", {1: "Wahr", 2: "Falsch"}), [equal(2)]),
            [{"Falsch"}],
            "",
        ),
        (item("short_answer", "?", right=[equal("A*") + equal("A star")]), [["A*", "A star"]], ""),
        (
            item("numerical", "?", right=[f"<or>{equal(0.2)}<and>{NOISY_RANGE}</and></or>"]),
            [(0.2, 0.1)],
            "",
        ),
        (item("numerical", "?", right=["<vargte>1</vargte><varlte>4</varlte>"]), [(2.5, 1.5)], ""),
        (item("essay", "?", points=0), [""], "no points"),
        (
            item(
                "matching",
                "Match.",
                "".join(menu(f"response_{x}", {1: "L1", 2: "L2"}, x) for x in ("ridge", "lasso")),
                [equal(2, "response_ridge"), equal(1, "response_lasso")],
            ),
            [{"L2"}, {"L1"}],
            "",
        ),
        (
            item(
                "multiple_dropdowns",
                "E[X] is [y], and [x].",
                menu("response_x", {1: "p", 2: "q"}) + menu("response_y", {3: "r", 4: "s"}),
                [equal(2, "response_x"), equal(3, "response_y")],
            ),
            [{"r"}, {"q"}],
            "",
        ),
        (
            item(
                "fill_in_multiple_blanks",
                "[x]",
                menu("response_x", {1: "grey", 2: "gray"}),
                [equal(1, "response_x")],
            ),
            [["grey", "gray"]],
            "",
        ),
        (formula(["x = x + 3", "log(x) + x^2"], 101, 0), [(101, 0)], ""),
        (formula(["x / 8"], 0.88, 0), [(0.875, 0.005)], "rounding"),
        (formula(["x / 8"], 0.88, "4%"), [(0.875, 0.035)], "rounding"),
        (formula(["fact(x)"], "5.04*10^3", 1), [(5040, 1)], "no working"),
        (formula(["x + 1"], 50, 1), [(50, 1)], "no working"),
    ],
    ids=lambda each: "item" if isinstance(each, str) and each.startswith("<") else None,
)
def test_the_key_is_kept(written, wanted, lost):
    made, losses = carried(quiz(written))
    assert [*map(key, made.parts)] == wanted
    assert [lost in each for each in losses] == [True] * bool(lost)


@pytest.mark.parametrize(
    ("written", "why"),
    [
        (item("multiple_choice", "Which?", LETTERS), "no answer earns full marks"),
        (item("numerical", "?", right=["<vargte>1</vargte>"]), "lacks an end"),
        (item("multiple_dropdowns", "?", menu("response_x", {1: "p"})), "[x] is not in its text"),
        (item("file_upload", "Send it."), "'file_upload'"),
        (
            "<section><selection><sourcebank_ref>b7</sourcebank_ref></selection></section>",
            "bank b7",
        ),
    ],
    ids=range(5),
)
def test_what_is_not_carried(written, why):
    assert why in reason(quiz(written))


def test_feedback_goes_to_the_key():
    more = feedback("general_fb", "SECRET all") + feedback("2_fb", "SECRET b")
    made, lost = carried(quiz(item("multiple_choice", "Which?", LETTERS, [equal(3)], more, 4)))
    (part,) = made.parts
    assert (part.solution, part.points) == ("SECRET all", 4)
    assert part.working[0].reason == f"(B) {part.blanks[0].options[1].text} — SECRET b"
    assert ("SECRET" in seen(made), lost) == (False, [])


def test_a_zip_has_pictures_groups_and_settings():
    picture = '<img src="%24IMS-CC-FILEBASE%24/Uploaded%20Media/a.png?canvas_download=1">'
    group = (
        '<section title="Trees"><selection_ordering><selection><points_per_item>3</points_per_item>'
        f"</selection></selection_ordering>{CHOICE}</section>"
    )
    shuffles = "<shuffle_answers>true</shuffle_answers>"
    files = {
        "g1/assessment_qti.xml": quiz(CHOICE),
        "non_cc_assessments/g1.xml.qti": quiz(item("essay", picture), group),
        "g1/assessment_meta.xml": f'<quiz identifier="g1">{shuffles}</quiz>',
        "web_resources/Uploaded Media/a.png": png(),
    }
    essay, choice = imported(zipped(files))
    assert [each.read_bytes() for each in essay.path.parent.glob("*.png")] == [png()]
    assert choice.path.as_posix() == "questions/week-1/1-trees/q.md"
    assert "points: 3\n" in choice.path.read_text()
    assert "## Answer\n" in choice.path.read_text()
