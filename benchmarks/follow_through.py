"""What follow-through pays for one constant in every box, and how many honest students it holds.

python benchmarks/follow_through.py [--variants 10] [--students 1000] [--sets 10]
"""

import random
from collections import Counter, defaultdict

import click

from grading import FAMILIES, STORY_NAMES, answers, draw_class, marked
from guessing import constant_script, followed_points
from mlgen.checks.marking import typed_script
from mlgen.families.bank import open_bank
from mlgen.families.exercise_builder import compose
from mlgen.families.variant import draw_variants
from mlgen.marking.marker import Marker, family_finder
from mlgen.model.acceptance import flat

CONSTANTS = (7, 0.3, 1e9, 0.5, 2, 10, 100, -1, 0, 1, 3.14)
# Students share papers, since drawing takes longer than marking.
PAPERS = 100


def pay_constants(families: list[str], variants: int) -> None:
    streams = [draw_variants(family_finder()(each), "benchmark") for each in families]
    exercises = [compose(next(stream), STORY_NAMES) for stream in streams for _ in range(variants)]
    most, dice, marker = defaultdict[str, float](float), random.Random(1), Marker()
    for exercise in exercises:
        most[exercise.family] += exercise.points
    for constant in CONSTANTS:
        paid = dict.fromkeys(families, 0.0)
        for exercise in exercises:
            typed = typed_script(exercise, 1, constant_script(exercise, constant, dice), 4)
            paid[exercise.family] += followed_points(marker.mark(exercise, 1, typed))
        worst = max(families, key=lambda each: paid[each] / most[each])
        share = sum(paid.values()) / sum(most.values())
        print(
            f"{constant:g} in every box: {share:.2%} of the points"
            + f"; most in {worst}, {paid[worst] / most[worst]:.1%}" * bool(paid[worst])
        )


def count_held(families: tuple[str, ...], students: int) -> int:
    _, works = draw_class(min(students, PAPERS), families)
    dice, held = random.Random(1), Counter[str]()
    for student in range(students):
        work = works[student % len(works)]
        by_family = zip(families, marked(work, answers(work, dice)), strict=True)
        doubts = [name for name, parts in by_family if flat([part.to_review for part in parts])]
        held.update(doubts[:1])
    print(
        f"{held.total()} of {students} held for review, on {families[0]} and others: {dict(held)}"
    )
    return held.total()


@click.command(help=__doc__)
@click.option("--variants", default=10, help="Of each family, for the constants.")
@click.option("--students", default=1000, help="For each set of ten families.")
@click.option("--sets", default=10, help="Besides the set that marking.py times.")
def main(variants: int, students: int, sets: int) -> None:
    families = sorted(each.id for each in open_bank())
    pay_constants(families, variants)
    random.Random(1).shuffle(families)
    papers = [FAMILIES, *(tuple(families[10 * n : 10 * n + 10]) for n in range(sets))]
    held = sum(count_held(each, students) for each in papers)
    print(f"{held / (students * len(papers)):.2%} of honest students held for review")


if __name__ == "__main__":
    main()
