"""What Moodle XML has beyond GIFT."""

import math
from base64 import b64encode
from pathlib import Path

import pytest

from helpers.command_line import papers, run
from helpers.exports import answer, carried, imported, key, moodle, png, reason, seen, text

OPTIONS = [answer(each, 100 * (each == "c")) for each in "abcdef"]


def file(content, name="a b.png"):
    return f'<file name="{name}" path="/" encoding="base64">{b64encode(content).decode()}</file>'


def calculated(html, formula, tolerance="0.01", kind=1, **columns):
    within = f"<tolerance>{tolerance}</tolerance><tolerancetype>{kind}</tolerancetype>"
    sets = "".join(
        f"<dataset_definition><name><text>{name}</text></name><dataset_items>"
        + "".join(
            f"<dataset_item><number>{number}</number><value>{value}</value></dataset_item>"
            for number, value in enumerate(values, 1)
        )
        + "</dataset_items></dataset_definition>"
        for name, values in columns.items()
    )
    definitions = f"<dataset_definitions>{sets}</dataset_definitions>"
    return moodle("calculated", html, answer(formula, inside=within), definitions)


@pytest.mark.parametrize(("shuffles", "keeps_order"), [("false", True), ("1", False)])
def test_order_and_points(shuffles, keeps_order):
    settings = f"<shuffleanswers>{shuffles}</shuffleanswers><defaultgrade>2.5000000</defaultgrade>"
    made, lost = carried(moodle("multichoice", "Which?", *OPTIONS, settings))
    assert ([x.text for x in made.parts[0].blanks[0].options] == [*"abcdef"]) == keeps_order
    assert (key(made.parts[0]), made.points, lost) == ({"c"}, 2.5, [])


def test_one_right_option_among_boxes_to_tick():
    made, _ = carried(moodle("multichoice", "Which?", *OPTIONS, "<single>false</single>"))
    assert (made.parts[0].blanks[0].kind, key(made.parts[0])) == ("letters", {"c"})


def test_options_hold_code():
    options = answer("<pre>if x:\n    [x] = y</pre>", 100, "<ul><li>So</li></ul>"), answer("# 1", 0)
    made, _ = carried(moodle("multichoice", "Which?", *options))
    assert key(made.parts[0]) == {"```\nif x:\n    [x] = y\n```"}


def test_capitals():
    inside = answer("Na"), "<usecase>1</usecase>"
    assert "ignores capitals" in reason(moodle("shortanswer", "Which?", *inside, answer("NA", 0)))
    assert "case sensitivity" in carried(moodle("shortanswer", "Which?", *inside))[1][0]


def test_a_unit():
    units = "".join(
        f"<unit><multiplier>{times}</multiplier><unit_name>{name}</unit_name></unit>"
        for name, times in (("m/s", 1), ("km/h", 3.6))
    )
    right = answer("2.5", inside="<tolerance>0.1</tolerance>")
    made, lost = carried(moodle("numerical", "How fast?", right, f"<units>{units}</units>"))
    assert (key(made.parts[0]), lost) == ((2.5, 0.1), ["answers in the unit 'km/h'"])
    assert "(m/s)" in made.parts[0].blanks[0].label


def test_an_essay():
    inside = text("graderinfo", "SECRET one"), text("generalfeedback", "SECRET two")
    made, lost = carried(moodle("essay", "Why?", *inside, text("hint", "SECRET"), name="SECRET"))
    assert (made.parts[0].solution, lost) == ("SECRET two\n\nSECRET one", ["its hints"])
    assert "SECRET" not in seen(made)


def test_cloze():
    made, lost = carried(
        moodle(
            "cloze",
            r"Answer: {2:NUMERICAL:=0,75:0.005#SECRET~%0%0.25:0.005} by {:SA:=C\#~=a\}} "
            "and {3:MCS:x &amp;lt; 1~=x &amp;gt; 1#SECRET}.",
        )
    )
    assert made.statement == r"Answer\: (a) ______ by (b) ______ and (c) ______."
    assert [(key(part), part.points) for part in made.parts] == [
        ((0.75, 0.005), 2),
        (["C#", "a}"], 1),
        ({"x > 1"}, 3),
    ]
    assert ("SECRET" in seen(made), lost) == (False, [])


@pytest.mark.parametrize(
    ("export", "why"),
    [
        (moodle("cloze", "{1:SA:=a} {1.5:SA:=secret}"), "mistyped"),
        (moodle("cloze", "{1:REGEXP:=a.*}"), "REGEXP"),
        (moodle("cloze", "{1:SA:=a} " * 27), "27 things"),
        (moodle("ddmarker", "Drag."), "'ddmarker'"),
        (moodle("description", "Read."), "only text"),
        (calculated("{a}", "{a}^2", a=[3]), "not a power"),
        (calculated("{a}", "1/{a}", a=[1, 0]), "cannot work out"),
        (calculated("{a}", "9**9**9**{a}", a=[9]), "cannot work out"),
        (calculated("{a}", "open('made', 'w')", a=[9]), "cannot work out"),
        (calculated("{a}", "-" * 490 + "{a}", a=[9]), "cannot work out"),
        (moodle("essay", "Why?", "<defaultgrade>1e99</defaultgrade>"), "worth over"),
        (calculated("{a}", "{a}", a=[]), "no whole sets"),
    ],
)
def test_what_is_not_carried(export, why):
    assert why in reason(export)


@pytest.mark.parametrize("text_format", ["markdown", "moodle_auto_format"])
def test_formatting_does_not_reach_a_gap(text_format):
    export = moodle("cloze", "Name {1:SA:=__init__\n~=x<y}.").replace("html", text_format)
    assert key(carried(export)[0].parts[0]) == ["__init__", "x<y"]


def test_missing_words():
    options = (
        f"<selectoption><text>{word}</text><group>{group}</group></selectoption>"
        for word, group in (("bias", 1), ("falls", 2), ("noise", 1), ("rises", 2))
    )
    made, _ = carried(moodle("gapselect", "The [[1]] [[4]].", *options))
    assert [*map(key, made.parts)] == [{"bias"}, {"rises"}]
    assert {each.text for each in made.parts[1].blanks[0].options} == {"falls", "rises"}


@pytest.mark.parametrize(("points", "shares"), [(4.2, [1.4] * 3), (1, [0.4, 0.3, 0.3])])
def test_pairs_share_the_points(points, shares):
    pairs = (text("subquestion", x, f"<answer><text>{x * 2}</text></answer>") for x in "xyz")
    made, lost = carried(
        moodle("matching", "Match.", *pairs, f"<defaultgrade>{points}</defaultgrade>")
    )
    assert [(key(p), p.points) for p in made.parts] == [
        *zip([{"xx"}, {"yy"}, {"zz"}], shares, strict=True)
    ]
    assert bool(lost) == (points == 1)


def test_a_calculated_question_has_the_listed_numbers_and_working():
    html = r"Take {lambda}, \(\frac{{n}}{2}\) and {={n}*2}, but not {m}."
    export = calculated(html, "pow({lambda}, 2) / log({n}) * pi()", **{"lambda": [-1.5], "n": [8]})
    made, lost = carried(export)
    value = 2.25 / math.log(8) * math.pi
    assert key(made.parts[0]) == pytest.approx((value, value / 100))
    assert r"\frac{ {8} }{2}\) and 16, but not {m}" in made.statement
    assert (bool(made.parts[0].working[0].lines), lost) == (True, [])


def test_a_formula_that_mlgen_lacks_keeps_its_answers():
    export = calculated("Take {a}.", "round(sin({a}), 2)", "0.1", kind=2, a=[1, 2, 4])
    drawn = [carried(export, seed) for seed in range(8)]
    assert {(made.statement, key(made.parts[0])) for made, _ in drawn} == {
        ("Take 1.", (0.84, 0.1)),
        ("Take 2.", (0.91, 0.1)),
        ("Take 4.", (-0.76, 0.1)),
    }
    assert "no working" in drawn[0][1][0]


@pytest.mark.usefixtures("blank_pages")
def test_a_class_may_be_larger_than_the_list_of_numbers():
    (result,) = imported(calculated("Double {a}.", "2*{a}", a=[3, 4]))
    Path("quiz.toml").write_text(f'[[exercise]]\nfile = "{result.path.as_posix()}"')
    run("exam quiz.toml --versions 3 --out built")
    drawn = (paper["exercises"][0] for paper in papers("built").values())
    assert {(x["statement"], x["parts"][0]["answer"]) for x in drawn} == {
        ("Double 3.", 6),
        ("Double 4.", 8),
    }


def test_two_pictures_of_one_name_stay_apart():
    picture = '<img src="@@PLUGINFILE@@/a%20b.png">'
    solution = text("generalfeedback", picture, file(png(255)))
    (result,) = imported(moodle("essay", picture, solution, files=file(png(0))))
    names = [x[4:-1] for x in result.path.read_text().splitlines() if x.startswith("![")]
    assert [(result.path.parent / each).read_bytes() for each in names] == [png(0), png(255)]
