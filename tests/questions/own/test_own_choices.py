import pytest

from helpers.question_files import exercise, paper, refusal

LOOPS = """
    Which prints 3?
    ## Answer
    - [x]
      ```python
      # - [ ] a comment
      if True:
          print(3)
      ```
      Feedback: The test holds.

      So it prints.
    - [ ] Nothing that runs
      over two lines
      Feedback: One of them does.
    - [ ] `print(2)  # two`
    """


def options(text, seed=0):
    return [each.text for each in exercise(text, seed).parts[0].blanks[0].options]


def test_an_option_holds_code_or_several_lines():
    assert sorted(options(LOOPS)) == [
        "Nothing that runs\nover two lines",
        "```python\n# - [ ] a comment\nif True:\n    print(3)\n```",
        "`print(2)  # two`",
    ]


def test_feedback_follows_its_option_and_stays_off_the_paper():
    answers = set()
    for seed in range(8):
        (part,) = exercise(LOOPS, seed).parts
        feedback = {block.name: block.reason for block in part.working}
        assert feedback[part.answer] == f"({part.answer}) The test holds.\n\nSo it prints."
        assert "print(3)" in options(LOOPS, seed)["ABC".index(part.answer)]
        assert len(feedback) == 2
        assert "over two lines — One of them does." in " ".join(feedback.values())
        assert "holds" not in paper(LOOPS, seed)
        answers.add(part.answer)
    assert len(answers) > 1


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ("- [x] a\n- [ ] b\nIt is a, of course.", "line 5: start each option"),
        ("- [x] a  # since so\n- [ ] b", "line 3: students would see '# since so'"),
        ("- [x] a (correct)\n- [ ] b", "line 3: students would see '(correct)'"),
        ("- [ ] a\n- [ ] b", "mark one with [x]"),
        ("- [x] a\n- [ ] a", "different options"),
        ("- [x] a\n- [ ]", "line 4: this option is empty"),
    ],
)
def test_faulty_options(lines, complaint):
    assert complaint in refusal(f"Which?\n## Answer\n{lines}")


@pytest.mark.parametrize(
    "rest",
    [
        "- [ ] Both (a) and (b)",
        "- [ ] Neither A nor B",
        "- [ ] All of the above\n- [ ] last",
        "- [ ] last\n## Solution\nOption A is right.",
        "- [ ] last\n  Feedback: (B) is nearer.",
    ],
)
def test_options_that_are_named_by_place_keep_it(rest):
    text = f"Which?\n## Answer\n- [x] one\n- [ ] two\n{rest}"
    assert {tuple(options(text, seed)[:2]) for seed in range(6)} == {("one", "two")}


def test_none_of_the_above_stays_last():
    text = "Which?\n## Answer\n- [x] one\n- [ ] two\n- [ ] None of the above"
    orders = {tuple(options(text, seed)) for seed in range(8)}
    assert orders == {("one", "two", "None of the above"), ("two", "one", "None of the above")}


def test_a_teachers_own_letters_are_not_printed_twice():
    assert options("Which?\n## Answer\n[ ] a) one\n[x] b) two") == ["one", "two"]


def test_tick_all_does_not_tell_how_many_are_right():
    (part,) = exercise("Which?\n## Answer (tick all, keep order)\n- [ ] one\n- [x] two").parts
    assert (part.blanks[0].kind, part.answer, part.prompt) == (
        "letters",
        "B",
        "Tick all that apply.",
    )
