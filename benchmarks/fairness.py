"""How often the report names a version or a part, in simulated exams that are fair or not.

python benchmarks/fairness.py [--exams 400]
"""

import click
import numpy as np

from mlgen.marking.reports.comparisons import Scores, version_gaps

EXERCISES, PARTS = 10, 3


def exam(
    dice: np.random.Generator,
    students: int,
    versions: int,
    by_section: bool = False,
    version_shift: float = 0,
    part_shift: float = 0,
) -> Scores:
    """Parts are right or wrong, by a logistic model. The shifts make version A, or its 1a, harder.

    Sections differ in ability, by up to a standard deviation.
    """
    version = np.arange(students) % versions
    section = version if by_section else dice.integers(versions, size=students)
    ability = dice.normal(size=students) + np.linspace(-0.5, 0.5, versions)[section]
    ease = dice.normal(0.8, 1, EXERCISES * PARTS)
    ease[0] = 0.8
    slopes = dice.uniform(0.6, 1.6, EXERCISES * PARTS)
    knack = dice.normal(0, 0.8, (students, EXERCISES)).repeat(PARTS, axis=1)
    odds = ease + slopes * ability[:, None] + knack
    odds[version == 0] -= version_shift
    odds[version == 0, 0] -= part_shift
    parts = 1.0 * (dice.logistic(size=odds.shape) < odds)
    own = parts.reshape(students, EXERCISES, PARTS).sum(axis=2).repeat(PARTS, axis=1)
    rest = (parts.sum(axis=1, keepdims=True) - own) / (parts.shape[1] - PARTS)
    letters = [chr(ord("A") + each) for each in version]
    return Scores(letters, [*map(str, section)], parts.mean(axis=1), parts, rest)


@click.command(help=__doc__)
@click.option("--exams", default=400, help="Fair ones of each kind. A quarter as many are unfair.")
def main(exams: int) -> None:
    dice = np.random.default_rng(1)
    for students, versions, by_section in (
        (30, 2, False),
        (120, 2, False),
        (300, 4, False),
        (120, 2, True),
    ):
        size = dice, students, versions, by_section
        fair = (version_gaps(exam(*size)) for _ in range(exams))
        # Where each section has its own version, a total is never blamed on the version.
        blamed = np.mean([any(not (g.is_tied and g.part is None) for g in each) for each in fair])
        print(f"{students} students, {versions} versions{', one a section' * by_section}:")
        print(f"  fair, with a finding: {blamed:.1%}")
        for part, shifts in ((None, (1, 0)), (0, (0, 2.5))):
            unfair = [exam(*size, *shifts) for _ in range(exams // 4)]
            found = np.mean(
                [("A", part) in {(g.group, g.part) for g in version_gaps(each)} for each in unfair]
            )
            own = [
                (np.array(e.versions) == "A", e.totals if part is None else e.parts[:, 0])
                for e in unfair
            ]
            gap = np.mean([marks[~is_a].mean() - marks[is_a].mean() for is_a, marks in own])
            print(
                f"  {'version' if part is None else 'part'} lower by {gap:.0%}, found: {found:.0%}"
            )


if __name__ == "__main__":
    main()
