"""The traps of each format, met with exercises made for the purpose."""

import io

import pytest
from msgspec.structs import replace
from PIL import Image

from export.canvas_reader import read_canvas
from export.moodle_reader import read_moodle
from export.reading_back import items_of, option_for
from mlgen.export.items import ExportItem, UnexportableError
from mlgen.export.moodle import MoodleBank
from mlgen.export.qti import CanvasQuiz
from mlgen.model.exercise import Blank, Exercise, Option, Part, Slip
from mlgen.render.figures.bitmaps import ZOOM, png_of
from mlgen.render.figures.drawing import Drawing, Pen, Shape, Text


def number(answer, tolerance, kind="number", **more):
    return Blank(kind, "$x =$", answer, tolerance, str(answer), **more)


def part(*blanks, points=1, slips=(), prompt="Find it."):
    answers = [blank.answer for blank in blanks]
    named = [Slip("slip", value, str(value), words) for value, words in slips]
    return Part(
        "a", "x", prompt, points, (answers[1:] and answers) or answers[0], 0, named, [*blanks], []
    )


def item(*parts, statement="A story."):
    parts = [replace(each, label=label) for each, label in zip(parts, "abcd", strict=False)]
    return ExportItem(
        Exercise("toy", 1, "Toy", 5, 4, {}, {}, statement, "", [], parts, ""), ("toy",)
    )


def moodle(one, name="Bank"):
    bank = MoodleBank(name, with_formulas=True)
    bank.add([one])
    return read_moodle(bank.content())[0]


def canvas(*items, grouping="part"):
    quiz = CanvasQuiz("Quiz", True, grouping, "en")
    conversions = quiz.add(items)
    return read_canvas(quiz.content()).groups, " ".join(reason for reason, _ in conversions)


def test_moodle_weights_keep_halves_and_thirds():
    vector = number([1, 2, 3], [0, 0, 0], "vector")
    question = moodle(item(part(number(5, 0.1), points=1.5), part(number(7, 0.1), vector)))
    assert [field.weight for field in question.fields] == [9, 3, 1, 1, 1]
    assert question.score([5, 0, 0, 0, 0]) == 1.5 / 2.5


def test_a_lopsided_count_keeps_both_its_ends():
    lopsided = item(part(number(100, 3, "count", bounds=(100, 103))))
    question, ((group,), _) = moodle(lopsided), canvas(lopsided)
    for count, score in {99: 0, 100: 1, 103: 1, 104: 0}.items():
        assert question.score([count]) == group.items[0].score(str(count)) == score
    assert question.fields[0].alternatives[0].text == "100:0"


def test_the_marks_of_cloze_syntax_stay_text():
    texts = ["=a~b", "%50%#1}", r"$\{x^{2}\} < 1$", "R&", "<b>\\"]
    options = [Option(str(index), text) for index, text in enumerate(texts)]
    blank = Blank("choice", "", "2", 0, texts[2], options)
    statement = "Not a field: {1:NUMERICAL:=1} or {#1} ]]> <script>."
    slips = [("0", "wrote } ~ # <i>.")]
    question = moodle(item(part(blank, slips=slips), part(number(1, 0)), statement=statement))
    field, _ = question.fields
    assert [each.text for each in field.alternatives] == [
        *("=a~b", "%50%#1}", r"\(\{x^{2}\} &lt; 1\)", "R&amp;", "&lt;b&gt;\\")
    ]
    assert [each.credit for each in field.alternatives] == [0, 0, 1, 0, 0]
    assert field.match(0).feedback.endswith("wrote } ~ # &lt;i&gt;.")
    assert field.kind == "MULTICHOICE_V"
    assert "<script>" not in question.text


def test_the_width_of_a_moodle_box_does_not_show_a_zero():
    question = moodle(item(part(number(0, 0.0006), number(-0.3141593, 0.0008))))
    widths = [max(len(a.text.split(":")[0]) for a in f.alternatives) for f in question.fields]
    assert widths[0] == widths[1]


@pytest.mark.parametrize("name", ["A/B", "/", "Week 1/", "R&D <1>", "সপ্তাহ ১"])
def test_a_name_is_one_category(name):
    question = moodle(item(part(number(1, 0.1))), name)
    assert question.category == ["$course$", "top", name, "Toy (toy)"]


def test_canvas_scales_a_whole_group_for_its_smallest_answer():
    small, large = item(part(number(3.2327e-5, 2e-7))), item(part(number(0.5, 0.002)))
    (group,), conversions = canvas(small, large)
    assert all(r"Multiply your answer by \(10\,000\)" in item.text for item in group.items)
    assert [group.items[0].score(each) for each in ("0.323", "0.327", "0.0000323")] == [1, 0, 0]
    assert group.items[1].score("5000") == 1
    assert r"the number to type is \(0.3233" in group.items[0].solution
    assert "power of ten" in conversions


def test_canvas_scales_when_rounding_would_let_a_slip_in():
    (group,), _ = canvas(item(part(number(0.12344, 0.0006), slips=[(0.12274, "erred.")])))
    assert [group.items[0].score(each) for each in ("12.344", "12.274")] == [1, 0]


def test_canvas_offers_a_choice_to_a_whole_group_if_one_answer_is_zero():
    items = [item(part(number(answer, 0, "count"))) for answer in (3, 0)]
    (group,), conversions = canvas(*items)
    for read, each in zip(group.items, items, strict=True):
        blank, (options,) = each.exercise.parts[0].blanks[0], read.choices.values()
        assert read.score(option_for(blank, blank.answer, [text for text, _ in options])) == 1
    assert "as 0" in conversions


def test_a_canvas_item_has_what_earlier_parts_define_but_no_answers():
    first = part(number(41.25, 0.1), prompt="Let $q$ be the rate. Find it.")
    groups, _ = canvas(item(first, part(number(82.5, 0.2), prompt="Double it.")))
    early, late = (group.items[0] for group in groups)
    assert all(words in late.text for words in ("A story.", "be the rate", "Double it."))
    assert not any(words in late.text for words in ("41.25", "82.5"))
    assert "Double it." not in early.text + early.solution
    assert "41.25" in late.solution


@pytest.mark.parametrize("family", ["kaplan-meier", "svm-dual"])
@pytest.mark.parametrize("grouping", ["answer", "exercise"])
def test_other_groupings_ask_for_every_answer_once(family, grouping):
    items = items_of(family)
    groups, _ = canvas(*items, grouping=grouping)
    exercise = items[1].exercise
    blanks = [blank for each in exercise.parts for blank in each.blanks]
    assert sum(group.points for group in groups) == pytest.approx(exercise.points)
    shares = [blanks] if grouping == "exercise" else [[blank] for blank in blanks]
    for group, asked in zip(groups, shares, strict=True):
        item = group.items[1]
        responses = [
            option_for(blank, blank.answer, [text for text, _ in options])
            for blank, options in zip(asked, item.choices.values(), strict=bool(item.choices))
        ]
        factor = 100 if r"by \(100\)" in item.text else 1
        assert item.score(*responses or [repr(asked[0].answer * factor)]) == 1


def test_canvas_refuses_what_it_would_cut_or_mismatch():
    with pytest.raises(UnexportableError, match="longer than Canvas allows"):
        canvas(item(part(number(1, 0.1)), statement="Words. " * 2500))
    with pytest.raises(UnexportableError, match="differ"):
        canvas(item(part(number(1, 0.1))), item(part(number(1, 0.1), points=2)))


def test_a_bitmap_has_its_fills_dashes_clipping_and_text():
    shapes = [
        Shape([[(0, 0), (90, 0), (90, 10), (0, 10), (0, 0)]], Pen(None, fill=0.4), clipped=True),
        Shape([[(0, 20), (40, 20)]], Pen(width=2, dashes=(5, 3))),
    ]
    drawing = Drawing((-10, -10), (100, 70), (40, 40), shapes, [Text(0, 50, "χ² ≤ 1", "start")])
    image = Image.open(io.BytesIO(png_of(drawing)))

    def grey(x, y):
        return image.getpixel(((x + 10) * ZOOM, (y + 10) * ZOOM))

    assert [grey(20, 5), grey(60, 5)] == [102, 255]
    assert [grey(2, 20), grey(6, 20), grey(10, 20)] == [0, 255, 0]
    assert min(grey(x, y) for x in range(30) for y in range(40, 50)) < 60
