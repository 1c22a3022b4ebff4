"""Drawing numbers, printing them, and what students must be told."""

import pytest

from helpers.question_files import exercise, family_of, refusal
from mlgen.questions.own.variants import seeded_question


def printed(text, numbers):
    return exercise(f"{text}\n## Numbers\n{numbers}").statement


def drawn(numbers, seeds=40):
    family = family_of("{{ x }}\n## Numbers\n" + numbers)
    return {seeded_question(family, str(seed)).statement for seed in range(seeds)}


@pytest.mark.parametrize(
    ("numbers", "values"),
    [
        ("x = 1 to 3", "1|2|3"),
        ("x = from 10 to 25 by 10", "10|20"),
        ("x = -0.1 to 0.1", "−0.1|0.0|0.1"),
        ("x = 1e-3 to 3e-3", "0.001|0.002|0.003"),
        ("x = one of 1,2,3", "1|2|3"),
        ("x = [1/17, 0.5]", r"$\frac{1}{17}$|0.5"),
        ('x = one of "Paris, Texas", Rome', "Paris, Texas|Rome"),
        ("# a remark\n- x = 1 to 9\nrequire whole(x / 4) and x != 4", "8"),
        ("| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\nx = a * b", "2|12"),
        ("d = one of 0, 2\nx = 1 / d", "0.5"),
        ('d = 1 to 2\nx = "odd" if d = 1 else "even"', "odd|even"),
    ],
)
def test_draws(numbers, values):
    assert drawn(numbers) == set(values.split("|"))


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("x = 1-10", "write 1 to 10"),
        ("x = 9 to 1", "smaller number to a larger"),
        ("x = 0.1 to 0.9 by 5", "step that fits"),
        ("x = 1 to 1e20", "too large"),
        ("x = 1 to k", "ends are plain numbers"),
        ("x = 0,5 to 2,5", "decimals with a point"),
        ("x = one of 1,000, 2,000", "thousands with no comma"),
        ("x = one of 0,5", "decimals with a point"),
        ("x = one of 1, 2 or 3", "every value"),
        ("x = one of 1, 2, ..., 9", "every value"),
        ("x = 5%", "percentage as a decimal"),
        ("k = 2", "has a value already"),
        ("pi = pi / 2", "has a value already"),
        ("sqrt = 2", "cannot be a name"),
        ("x = x + 1", "has no value"),
        ("require k", "not a yes or no"),
        ("require k > 1", "fails; loosen it"),
        ('require k = "1"', "compare a number with a number"),
        ("| a | b |", "1 to 500 rows"),
    ],
)
def test_a_faulty_line_is_named(line, complaint):
    message = refusal(f"Q\n## Numbers\nk = 1\n{line}")
    assert complaint in message
    assert "line 4" in message


def test_a_long_chain_of_steps_is_refused_and_a_short_one_is_worked():
    def chain(length):
        steps = "".join(f"x{n + 1} = 1 + x{n}\n" for n in range(length))
        return f"{{{{ x0 }}}}\n## Numbers\nx0 = one of 1\n{steps}## Answer\nx{length}"

    assert exercise(chain(30)).parts[0].answer == 31
    assert "too long a chain" in refusal(chain(90))


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("It is {{ a }}.", "It is −3."),
        ("$x = {{ a }}$", "$x = {-3}$"),
        ("$x + {{ a }}$", "$x - {3}$"),
        ("$x - {{ a }}$", "$x + {3}$"),
        ("$y = -{{ a }}$", r"$y = -{\left(-3\right)}$"),
        ("$1 - {{ a }}^2$", r"$1 - {\left(-3\right)}^2$"),
        ("$x{{ a }}$", r"$x{\left(-3\right)}$"),
        (r"$\beta {{ a }}$", r"$\beta {\left(-3\right)}$"),
        ("$2{{ b }}$", r"$2{\left(5\right)}$"),
        ("${{ b }}{{ b }}$", r"${5}{\left(5\right)}$"),
        (r"$\frac{{b}}{{a}}$", r"$\frac{5}{-3}$"),
        ("$e^{{ a }}$", "$e^{-3}$"),
        ("${{ 1/3 }}^2$", r"${\left(\frac{1}{3}\right)}^2$"),
        (r"$\mathbf{{x}}_{{1}}$", r"$\mathbf{{x}}_{{1}}$"),
        ("`y = {{ a }}**2 / {{ 1/3 }}`", "`y = (-3)**2 / (1/3)`"),
        ("`f({{ 20 * b }}, {{ b / 2 }})`", "`f(100, 2.5)`"),
        ('`int m[][2] = {{1, 2}}; f"{{x}}"`', '`int m[][2] = {{1, 2}}; f"{{x}}"`'),
        ("{{ sqrt(2) }}, {{ round(b / 2, 2) }}", "1.414, 2.50"),
    ],
)
def test_a_number_reads_as_it_should(text, result):
    assert printed(text, "a = -3\nb = 5") == result


def test_braces_with_no_numbers():
    assert exercise(r"`{{ n }}` and $x^{{2}}$").statement == r"`{{ n }}` and $x^{{2}}$"
    assert "line 2: {{ n }} has no value" in refusal("Q\nOf {{ n }}?")
    assert "line 1: {{ n }} has no value" in refusal("$x = {{ n }}$")
    assert "close this {{" in refusal("Of {{ n }?\n## Numbers\nn = 1")
    assert "Did you mean 'size'?" in refusal("`{{ sise }}`\n## Numbers\nsize = 1")


def test_the_key_works_from_a_number_as_it_is_printed():
    text = "{{ x }}\n## Numbers\nh = one of 2\nx = %s\n## Answer\n1000 * x"
    assert exercise(text % "sqrt(h)").parts[0].answer == 1414
    assert exercise(text % "round(sqrt(h), 1)").parts[0].answer == 1400
    rounded = "{{ round(x, 1) }}\n## Numbers\nx = one of %s\n## Answer\n2 * x"
    assert exercise(rounded % "2.5").parts[0].answer == 5
    assert "line 1: students would get this number rounded" in refusal(rounded % "2.55")


@pytest.mark.parametrize(
    ("text", "answer", "complaint"),
    [
        ("{{ a }}", "a * b", "needs 'b', which students are never told"),
        ("{{ a + b }}", "a * b", "needs 'a'"),
        ("{{ a }}", '"{{ b }}"', "needs 'b'"),
        ("{{ group }}", "size", "needs 'size'"),
        ("{{ a }} {{ b }} {{ c }}", "c", "prints this answer"),
        ("{{ a }} {{ d }}", "d = 2 * a", "prints this answer"),
        ("{{ a }} {{ b }}", "c\n## Part b\nAgain.\n### Answer\nc", "asked for already"),
        ("{{ town }}", "town", "put it in quotes"),
    ],
)
def test_a_question_that_cannot_be_answered_or_needs_no_work(text, answer, complaint):
    numbers = "a = 2 to 5\nb = 2 to 5\nc = a * b\n|group|town|size|\n|-|-|-|\n|u|X|1|\n|u|Y|2|"
    assert complaint in refusal(f"## Part a\n{text}\n### Answer\n{answer}\n## Numbers\n{numbers}")


@pytest.mark.parametrize(
    ("text", "answer", "value"),
    [
        ("{{ 100 * a }}%", "a", 2),
        ("{{ a }} and {{ a + b }}", "b", 3),
        ("{{ c }}", "c", 6),
        ("{{ town }}", "size", 7),
        ("Name it.", "k", 9),
        ("{{ z }}", "2 * z", 3.92),
    ],
)
def test_what_students_can_work_from(text, answer, value):
    numbers = "a = one of 2\nb = one of 3\nc = a * b\nk = 9\nz = normal_quantile(0.975)"
    made = exercise(
        f"{text}\n## Answer\n{answer}\n## Numbers\n{numbers}\n|town|size|\n|-|-|\n|X|7|"
    )
    assert made.parts[0].answer == value


def test_a_later_part_or_an_option_may_print_an_earlier_step():
    made = exercise(
        """
        Given {{ n }}.
        ## Numbers
        n = one of 2
        root = sqrt(n)  # Of {{ n }}.
        ## Part a
        ### Answer
        z = 1000 * root
        ## Part b
        The root is {{ root }}, so {{ z }}.
        ### Answer (keep order)
        - [x] {{ z }}
        - [ ] {{ root }}
        """
    )
    first, second = made.parts
    assert first.answer == pytest.approx(1414.21356)
    assert [(block.name, block.reason) for block in first.working] == [("root", "Of 2."), ("z", "")]
    assert [option.text for option in second.blanks[0].options] == ["1414", "1.414"]


@pytest.mark.parametrize(
    ("answer", "kept"),
    [
        ("- [x] {{ 2 * x }}\n- [ ] ${{ x^2 }}$", {"1", "3"}),
        ("x ± 5%", {"1", "2", "3"}),
        ("x ± 1.5", {"0", "2", "3"}),
    ],
)
def test_draws_that_spoil_an_answer_are_turned_down(answer, kept):
    assert drawn(f"x = 0 to 3\n## Answer\n{answer}") == kept
