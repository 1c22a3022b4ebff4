import random
from itertools import islice

import pytest
from scipy.stats import pearsonr

from helpers.classroom import answers_to
from mlgen.families.exercise_builder import compose
from mlgen.families.variant import draw_variants
from mlgen.marking.marker import Marker, family_finder
from mlgen.marking.matching.sittings import Sitting
from mlgen.marking.reports.copying import find_matches
from mlgen.marking.reports.statistics import part_statistics, reliability, slip_counts
from mlgen.model.manifest import StoredPaper
from mlgen.model.marks import BlankMark, PartMark, StudentMarks
from mlgen.model.paper import Paper, Student

STORY_NAMES = dict.fromkeys(("person", "colleague", "firm", "town"), "Ada")


def scored(points):
    blanks = [BlankMark("", "", 0, "wrong")]
    parts = [PartMark(f"{n}a", each, 10, None, blanks) for n, each in enumerate(points, 1)]
    return StudentMarks("", None, "", sum(points), 10 * len(points), parts, True)


def test_statistics_agree_with_other_routes():
    first, second = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10], [2, 1, 5, 3, 4, 9, 6, 10, 7, 8]
    students = [scored(pair) for pair in zip(first, second, strict=True)]
    r = pearsonr(first, second).statistic
    part = part_statistics(students)[0]
    assert (part.facility, part.discrimination) == pytest.approx((0.55, r))
    # For two items of equal variance, alpha is the Spearman-Brown formula.
    assert reliability(students) == pytest.approx(2 * r / (1 + r))


def test_a_class_that_does_not_vary_has_no_correlations():
    students = [scored([10, 10])] * 12
    assert reliability(students) is None
    assert part_statistics(students)[0].discrimination is None


def test_a_counted_slip_is_described_without_its_twin():
    def slipped(note):
        part = PartMark("1a", 0, 1, "rounded-down", [BlankMark("1a", "6", 6, "slip", note)])
        return StudentMarks("", None, "", 0, 1, [part], True)

    [found] = slip_counts([slipped("rounded down; or guessed."), slipped("rounded down.")])
    assert (found.students, found.explanation) == (2, "rounded down.")


@pytest.fixture(scope="module")
def papers():
    families = ("cohen-kappa", "multiple-testing", "adam", "cohen-kappa")
    streams = [draw_variants(family_finder()(each), n) for n, each in enumerate(families)]
    return [
        Paper(
            Student(str(n), None),
            "",
            [],
            exercises=[compose(each, STORY_NAMES) for each in variants],
        )
        for n, variants in enumerate(islice(zip(*streams, strict=True), 30))
    ]


def sitting(paper, typed):
    parts = [p for n, each in enumerate(paper.exercises, 1) for p in Marker().mark(each, n, typed)]
    marks = StudentMarks(paper.student.id, None, "", 0, 0, parts, True)
    return Sitting(paper.student, StoredPaper.of(paper), typed), marks


def honest(paper, dice):
    typed = answers_to(paper)
    for column in dice.sample(sorted(typed), 6):
        typed[column] = f"{float(typed[column]) * dice.uniform(0.5, 1.5):.3g}"
    return sitting(paper, typed)


@pytest.mark.parametrize(("versions", "size"), [(30, 30), (2, 60)])
def test_only_the_copier_is_flagged(papers, versions, size):
    dice, stored = random.Random(1), [StoredPaper.of(paper) for paper in papers[:versions]]
    present = [honest(papers[n % versions], dice) for n in range(size)]
    assert not find_matches(stored, present)
    present[0] = sitting(papers[0], answers_to(papers[1]))
    (match,) = find_matches(stored, present)
    assert match.student is present[0][1]
    assert match.other.student.id == "1"


def test_one_whole_exercise_is_not_enough_since_a_misread_given_can_do_that(papers):
    present = [sitting(paper, answers_to(paper)) for paper in papers]
    borrowed = {key: text for key, text in answers_to(papers[1]).items() if key.startswith("3")}
    present[0] = sitting(papers[0], answers_to(papers[0]) | borrowed)
    assert not find_matches([seat.paper for seat, _ in present], present)
