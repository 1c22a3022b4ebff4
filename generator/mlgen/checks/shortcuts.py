"""No rule of thumb does nearly as well as the method."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from mlgen.checks.boxes import Box
from mlgen.checks.given_columns import GivenColumns
from mlgen.checks.glances import Glances
from mlgen.checks.oracle import load_oracle
from mlgen.families.variant import Variant
from mlgen.model.exercise import Json
from mlgen.solver.matrix import Matrix, cells_of
from mlgen.solver.sheet_entries import Answer, Decision

# How far a glance may get from chance towards certainty: 80% for yes or no, 70% for one of four.
_MOST_BY_GLANCE = 0.6
_MOST_NUMBERS_BY_RULE = 0.35


def decision_faults(
    boxes: Sequence[Box], givens: GivenColumns, read_off: Sequence[str]
) -> Iterator[str]:
    """Only the balance of their options is asked of the steps in `read_off`."""
    glances = cache(lambda: Glances(givens))
    decisions = [box for box in boxes if box.is_decision]
    for index, box in enumerate(decisions):
        option, times = Counter(box.choices).most_common(1)[0]
        if (share := times / len(box.answers)) > box.most_by_rule:
            yield (
                f"{box}: {option} is right in {share:.0%} of variants, above "
                f"{box.most_by_rule:.0%}; draw the outcome first, then numbers that give it"
            )
            continue
        if box.step in read_off or all(map(_compares_givens, box.solved)):
            continue
        limit = box.chance + _MOST_BY_GLANCE * (1 - box.chance)
        guides = [
            (box.share_accepted(each.answers), f"a copy of {each}") for each in decisions[:index]
        ]
        guides += glances().best(box.choices)
        for share, guide in [each for each in guides if each[0] > limit][:1]:
            yield (
                f"{box}: {guide} gives the answer in {share:.0%} of variants, above {limit:.0%}; "
                "draw more cases in which it misleads or, if reading it off is the skill, "
                f'put read_off = ["{box.step}"] in family.toml'
            )


def own_rule_faults(boxes: Sequence[Box], variants: Sequence[Variant]) -> Iterator[str]:
    """The rules that the family's oracle.py gives in `shortcuts`."""
    oracle = load_oracle(variants[0].family)
    if not hasattr(oracle, "shortcuts"):
        return
    guesses: defaultdict[tuple[str, str], dict[int, object]] = defaultdict(dict)
    for row, variant in enumerate(variants):
        for rule, steps in oracle.shortcuts(variant.given).items():
            for step, guess in steps.items():
                guesses[rule, step][row] = guess
    for (rule, step), guessed in guesses.items():
        if step not in variants[0].family.metadata.constant_answers:
            yield from _rule_faults(rule, step, guessed, boxes, variants)


def _rule_faults(
    rule: str,
    step: str,
    guessed: dict[int, object],
    boxes: Sequence[Box],
    variants: Sequence[Variant],
) -> Iterator[str]:
    asked = [box for box in boxes if box.step == step]
    if not asked:
        yield f"the rule '{rule}' in oracle.py guesses '{step}', which no part asks for"
    for box in asked:
        try:
            share = box.share_accepted(
                _response(guessed[row], box.solved[row], variant) if row in guessed else None
                for row, variant in enumerate(variants)
            )
        except (ValueError, LookupError, TypeError):
            yield f"the rule '{rule}' in oracle.py must give '{step}' as `expected` does"
            return
        limit = box.most_by_rule if box.is_decision else _MOST_NUMBERS_BY_RULE
        if share > limit:
            yield (
                f"{box}: the rule '{rule}' is accepted in {share:.0%} of variants, above "
                f"{limit:.0%}; draw more cases in which it misleads"
            )


def _response(guess: object, answer: Answer, variant: Variant) -> Json:
    """A guess is at a whole step or series, of which a box may ask for one entry."""
    cells = [answer] if isinstance(answer, Decision) else cells_of(answer)
    keys = [cell.key for cell in cells if cell.key]
    uses = np.array(guess, object).reshape(len(variant.sheet.steps[keys[0][0]]), -1)
    picked = np.array([uses[use, cell] for _, use, cell in keys])
    if not isinstance(answer, Decision):
        picked = picked.astype(float)
    return picked.reshape(answer.cells.shape if isinstance(answer, Matrix) else ()).tolist()


def _compares_givens(answer: Answer) -> bool:
    """Whether the method itself is a glance: `work.compare` of two numbers that need no working."""
    if not isinstance(answer, Decision) or not answer.comparison:
        return False
    left, _, right = answer.comparison
    return not any(side.key or side.operation for side in (left, right))
