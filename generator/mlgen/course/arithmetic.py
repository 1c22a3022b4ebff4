"""Dropping, weighing and rounding, in fractions, so that a total on a boundary is on it."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from mlgen.course.course_file import Category, Course
from mlgen.model.totals import AssignmentMark, CategoryMark


class Score(NamedTuple):
    points: Fraction
    most: Fraction


@lru_cache(maxsize=10_000)
def exact(value: float) -> Fraction:
    """The number that was meant: 0.3 for 0.1 + 0.2, and a third for 0.333…"""
    return Fraction(value).limit_denominator(10**6)


def rounded(percent: Fraction, decimals: int) -> Fraction:
    """A half goes up."""
    return Fraction(math.floor(percent * 10**decimals + Fraction(1, 2)), 10**decimals)


def letter_for(percent: Fraction, letters: Mapping[str, float]) -> str | None:
    reached = (letter for letter, least in letters.items() if percent >= exact(least))
    return max(reached, key=letters.__getitem__, default=None)


def added(scores: Sequence[Score]) -> Score:
    return Score(
        sum((each.points for each in scores), Fraction()),
        sum((each.most for each in scores), Fraction()),
    )


def best_to_drop(scores: Sequence[Score], count: int) -> set[int]:
    """The places of those whose going leaves the best ratio. One that has a maximum stays.

    The lowest per cent is not always the one: 40 of 100 may hurt more than 1 of 5. So this drops
    those furthest below the ratio so far, until the ratio stops rising (Dinkelbach's method).
    """
    places = [at for at, each in enumerate(scores) if each.most]
    count = min(count, len(places) - 1)
    ratio = Fraction()
    while count > 0:
        gains = {at: scores[at].points - ratio * scores[at].most for at in places}
        dropped = set(sorted(places, key=gains.__getitem__)[:count])
        kept = added([each for at, each in enumerate(scores) if at not in dropped])
        if kept.points == ratio * kept.most:
            return dropped
        ratio = kept.points / kept.most
    return set()


def weigh(
    course: Course, marks: Sequence[Sequence[AssignmentMark]]
) -> tuple[Fraction | None, list[CategoryMark]]:
    """One student's per cent, from their marks in each category. Fills in each mark's share."""
    kept = [_kept(*pair) for pair in zip(course.category, marks, strict=True)]
    sums = [added([score for _, score in each]) for each in kept]
    weights = [exact(c.weight) * bool(s.most) for c, s in zip(course.category, sums, strict=True)]
    whole, total, categories = sum(weights), Fraction(), []
    for category, scores, both, stated in zip(course.category, kept, sums, weights, strict=True):
        weight = 100 * stated / (whole or 1)
        unit = weight / (both.most or 1)
        for mark, score in scores:
            mark.share, mark.max_share = float(unit * score.points), float(unit * score.most)
        total += unit * both.points
        percent = float(100 * both.points / both.most) if both.most else None
        categories.append(CategoryMark(category.name, float(weight), percent))
    return total if whole else None, categories


def score_of(mark: AssignmentMark) -> Score:
    return Score(exact(mark.points or 0), exact(mark.max_points))


def _kept(
    category: Category, marks: Sequence[AssignmentMark]
) -> list[tuple[AssignmentMark, Score]]:
    counted = [(each, score_of(each)) for each in marks if each.points is not None]
    if category.weigh == "equally":
        counted = [(m, Score(s.points / s.most, Fraction(1))) for m, s in counted if s.most]
    for at in best_to_drop([score for _, score in counted], category.drop_lowest):
        counted[at][0].is_dropped = True
    return [(mark, score) for mark, score in counted if not mark.is_dropped]
