import re
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations

import msgspec
import pytest
from scipy.stats import chisquare

from mlgen.api.families import draw_exercise
from mlgen.checks.choice import choice_faults, option_faults
from mlgen.families.bank import open_bank
from mlgen.model.acceptance import accepts, flat
from mlgen.model.exercise import Blank, Exercise, Part, Slip
from mlgen.model.paper import PageSettings, preview_paper
from mlgen.questions.choice import as_choice, rekeyed
from mlgen.questions.views import paper_view
from mlgen.render.documents import key_pdf, paper_pdf
from mlgen.solver.draws import Draw
from mlgen.support.errors import MlgenError

FAMILIES = [listing.id for listing in open_bank().select(["all"], [])]


@cache
def variants(family):
    """Pairs of a worked exercise and the same as multiple choice."""
    worked = [draw_exercise(family, seed) for seed in range(4)]
    return [(each, as_choice(each, family, path)) for path, each in enumerate(worked * 3)]


def lettered(pairs):
    for worked, choice in pairs:
        for old, new in zip(worked.parts, choice.parts, strict=True):
            yield from (
                pair for pair in zip(old.blanks, new.blanks, strict=True) if pair[1].is_lettered
            )


def whole_bank():
    return [blank for family in FAMILIES for _, blank in lettered(variants(family))]


def part_of(answer, slips=(), kind="number", tolerance=0.002, prompt="Find it.", label="a"):
    width = [tolerance] * len(answer) if isinstance(answer, list) else tolerance
    blank = Blank(kind, "", answer, width, "")
    named = [Slip(f"slip{index}", value, "", "erred.") for index, value in enumerate(slips)]
    return Part(label, label, prompt, 1, answer, width, named, [blank], [])


def exercise_of(*parts):
    return Exercise("made_up", 1, "", 1, 4, {}, {}, "", "", [], list(parts), "")


def drawn(part, times=60):
    return [as_choice(exercise_of(part), path).parts[0].blanks[0] for path in range(times)]


def numbers(blank):
    return [option.number for option in blank.options]


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_has_one_right_option_and_keeps_its_layout(family):
    for blank, choice in lettered(variants(family)):
        assert not list(option_faults(blank, choice))
        assert [option.value for option in choice.options] == list("ABCD")
        assert [each for each in "ABCD" if accepts(choice, each)] == [choice.answer]
    for worked, choice in variants(family):
        for old, new in zip(worked.parts, choice.parts, strict=True):
            assert new.by_blank(new.answer) == [blank.answer for blank in new.blanks]
            for before, after in zip(old.blanks, new.blanks, strict=True):
                assert after == before if before.kind == "choice" else after.is_lettered
        assert rekeyed(choice, worked) == choice


@pytest.mark.parametrize("family", FAMILIES)
def test_a_named_distractor_is_what_its_slip_gives(family):
    for worked, choice in variants(family):
        for old, new in zip(worked.parts, choice.parts, strict=True):
            given = {slip.name: old.by_blank(slip.answer) for slip in old.slips}
            letters = {slip.name: new.by_blank(slip.answer) for slip in new.slips}
            for index, blank in enumerate(new.blanks):
                for option in (each for each in blank.options if each.slip):
                    assert letters[option.slip][index] == option.value != blank.answer
                    if old.blanks[index].kind != "direction":
                        wanted = flat(given[option.slip][index])
                        assert flat(option.number) == pytest.approx(wanted, rel=0.03)


def test_most_parts_with_slips_offer_one():
    offered = [
        bool(new.slips)
        for family in FAMILIES
        for worked, choice in variants(family)
        for old, new in zip(worked.parts, choice.parts, strict=True)
        if old.slips and new.is_lettered
    ]
    assert sum(offered) > 0.6 * len(offered)


def test_options_have_the_same_decimal_places():
    for blank in whole_bank():
        texts = [option.text for option in blank.options]
        if "$" not in "".join(texts):
            assert len({len(text.partition(".")[2]) for text in texts}) == 1, texts


def test_the_right_letter_is_uniform():
    letters = Counter(blank.answer for blank in whole_bank())
    assert chisquare([letters[each] for each in "ABCD"]).pvalue > 0.001


def size(option):
    return sum(flat(option.number))


def figures(option):
    return sum(len(each.replace(".", "").strip("0")) for each in re.findall(r"[\d.]+", option.text))


def rank(option, options):
    return sum(size(other) < size(option) for other in options)


def shared_cells(option, options):
    return sum(
        mine == theirs
        for other in options
        for mine, theirs in zip(flat(option.number), flat(other.number), strict=True)
    )


def nearest_gap(option, options):
    return min(round(abs(size(option) - size(other)), 9) for other in options if other != option)


# Each guesser takes the option with the highest score, or with the lowest.
SCORES = {
    "size": rank,
    "second": lambda option, options: rank(option, options) == 1,
    "third": lambda option, options: rank(option, options) == 2,
    "figures": lambda option, _: figures(option),
    "from the mean": lambda one, options: round(abs(4 * size(one) - sum(map(size, options))), 9),
    "from a neighbour": nearest_gap,
    "commonest cells": shared_cells,
}


def success(blanks, score, best):
    total = 0
    for blank in blanks:
        scores = {option.value: score(option, blank.options) for option in blank.options}
        chosen = [letter for letter, each in scores.items() if each == best(scores.values())]
        total += (blank.answer in chosen) / len(chosen)
    return total / len(blanks)


@pytest.mark.parametrize("best", [min, max])
@pytest.mark.parametrize("name", SCORES)
def test_guessing_gains_little_over_the_bank(name, best):
    assert success(whole_bank(), SCORES[name], best) < 0.29


@pytest.mark.parametrize("best", [min, max])
@pytest.mark.parametrize("name", SCORES)
def test_guessing_gains_little_on_vectors_and_matrices(name, best):
    arrays = [blank for blank in whole_bank() if isinstance(blank.options[0].number, list)]
    assert success(arrays, SCORES[name], best) < 0.35


@pytest.mark.parametrize("factors", [(), (2,), (0.5, 0.8), (0.5, 2), (-1,)])
def test_rank_is_uniform_whichever_side_the_slips_lie(factors):
    answer = 12.34567
    blanks = drawn(part_of(answer, [answer * each for each in factors], tolerance=0.06), 300)
    ranks = Counter(
        rank(option, blank.options)
        for blank in blanks
        for option in blank.options
        if option.value == blank.answer
    )
    assert chisquare([ranks[each] for each in range(4)]).pvalue > 0.001


@pytest.mark.parametrize("family", FAMILIES)
def test_no_part_gives_away_another(family):
    """A number that two blanks share is right in both, or is one of several that they share."""
    for pair in variants(family):
        blanks = [(old, new) for old, new in lettered([pair]) if old.kind != "direction"]
        for (one, first), (other, second) in combinations(blanks, 2):
            offered = [{abs(cell) for cell in flat(numbers(each))} for each in (first, second)]
            answers = [{abs(cell) for cell in flat(each.answer)} for each in (one, other)]
            for value in offered[0] & offered[1] & (answers[0] | answers[1]):
                if len(f"{value:.10f}".replace(".", "").strip("0")) >= 3:
                    assert len(offered[0] & offered[1]) > 1, (first, second)


def test_a_slip_that_is_another_answer_is_not_offered():
    exercise = exercise_of(part_of(0.4172), part_of(0.5391, [0.4172], label="b"))
    for path in range(30):
        assert 0.4172 not in numbers(as_choice(exercise, path).parts[1].blanks[0])


def test_a_number_asked_for_twice_has_the_same_rivals():
    exercise = exercise_of(part_of([-0.4172, 2.5], kind="vector"), part_of(0.4172, label="b"))
    for path in range(30):
        vector, number = (part.blanks[0] for part in as_choice(exercise, path).parts)
        assert {-cells[0] for cells in numbers(vector)} == set(numbers(number))


@pytest.mark.parametrize("answer", [0, 0.0004321, 0.1, 0.5, 2 / 3, 0.99, 0.99912345, 1])
def test_probabilities_stay_between_0_and_1(answer):
    slips = [1.3, -answer, 1 - answer]
    part = part_of(answer, slips, tolerance=min(answer or 1, 0.2) / 100, prompt="The probability?")
    for blank in drawn(part):
        assert all(0 <= each <= 1 for each in numbers(blank))
        assert not list(option_faults(part.blanks[0], blank))


def test_small_counts_take_every_rank_that_they_can():
    ranks = defaultdict(set)
    for answer in range(7):
        for blank in drawn(part_of(answer, [answer + 1], "count", 0)):
            assert all(type(each) is int and 0 <= each <= 20 for each in numbers(blank))
            ranks[answer].add(sorted(numbers(blank)).index(answer))
    assert ranks == {answer: set(range(min(answer, 3) + 1)) for answer in range(7)}


def test_signs_change_only_where_a_slip_changes_them():
    assert all(max(numbers(blank)) < 0 for blank in drawn(part_of(-3.71, [-5.2])))
    assert any(3.71 in numbers(blank) for blank in drawn(part_of(-3.71, [3.71])))


@pytest.mark.parametrize("answer", [[2, -1], [1, 1], [0, 1], [0.6, 0.8], [3, -1, 1, 0], [1, 1, 1]])
def test_no_direction_is_a_multiple_of_another(answer):
    part = part_of(answer, [[-2 * each for each in answer], answer[::-1]], "direction", 0.02)
    for blank in drawn(part, 20):
        for one, other in combinations(numbers(blank), 2):
            pairs = combinations(zip(one, other, strict=True), 2)
            assert any(abs(a * d - b * c) > 1e-6 for (a, b), (c, d) in pairs)


def test_numbers_of_any_size_get_options():
    draw = Draw("sizes")
    for _ in range(300):
        answer = float(
            f"{draw.sign() * draw.integer(1, 10 ** draw.integer(1, 7))}e{draw.integer(-12, 6)}"
        )
        slips = [0, -answer, answer * 100, answer * 1.3, answer + 1]
        part = part_of(answer, draw.sample(slips, 2), tolerance=abs(answer) / 100)
        assert not list(choice_faults(exercise_of(part))), answer


def test_the_check_reports_a_tolerance_that_leaves_no_room():
    assert "no room" in next(choice_faults(exercise_of(part_of(0.5, tolerance=0.3))))


def test_the_same_path_gives_the_same_options_and_they_survive_storage():
    worked = draw_exercise("svd_low_rank", 1)
    choice = as_choice(worked, "a", 1)
    assert choice == as_choice(worked, "a", 1) != as_choice(worked, "a", 2)
    assert msgspec.json.decode(msgspec.json.encode(choice), type=Exercise) == choice


def test_a_corrected_answer_moves_the_key_and_not_the_options():
    issued = as_choice(exercise_of(part_of(0.4172)), "x")
    old = issued.parts[0].blanks[0]
    now_right = next(option for option in old.options if option.value != old.answer)
    part = rekeyed(issued, exercise_of(part_of(now_right.number, [0.4172]))).parts[0]
    assert part.answer == now_right.value
    assert [each.text for each in part.blanks[0].options] == [each.text for each in old.options]
    assert [slip.answer for slip in part.slips] == [old.answer]
    with pytest.raises(MlgenError, match="not one of the printed options"):
        rekeyed(issued, exercise_of(part_of(7.5)))


def test_the_paper_prints_the_options_and_only_the_key_names_slips():
    import pypdfium2

    exercise = next(new for _, new in variants("cohen_kappa") if new.parts[0].slips)
    whole = preview_paper([exercise])
    paper, key = (
        " ".join(" ".join(page.get_textpage().get_text_range() for page in document).split())
        for render, shown in ((paper_pdf, paper_view(whole)), (key_pdf, whole))
        for document in [pypdfium2.PdfDocument(render(shown, PageSettings()))]
    )
    for option in exercise.parts[0].blanks[0].options:
        assert f"({option.value}) {option.text}" in paper
    assert f"If they chose {exercise.parts[0].slips[0].shown}, they" in key
    assert "If they" not in paper
