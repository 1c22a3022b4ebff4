"""Ways to pick a classmate's wrong line without checking any, none of which may beat chance."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from mlgen.model.exercise import Exercise
from mlgen.questions.find_error.scripts import NO_ERROR_SHARE
from mlgen.questions.find_error.standing_out import BY_LOOK, Rule
from mlgen.questions.find_error.wording import NO_ERROR, printed_lines

_DEVIATIONS = 4
_FEWEST_PAPERS = 30


RULES: dict[str, Rule] = {
    "no error": lambda lines: 0,
    "the first line": lambda lines: 1,
    "the second line": lambda lines: 2,
    "the last line but one": lambda lines: len(lines) - 1,
    "the last line": len,
    **BY_LOOK,
}


def hits(exercises: Sequence[Exercise]) -> Counter[str]:
    """How often each rule names the right option."""
    found = Counter(dict.fromkeys(RULES, 0))
    for exercise in exercises:
        lines, answer = printed_lines(exercise), exercise.parts[0].answer
        found.update(name for name, rule in RULES.items() if str(rule(lines) or NO_ERROR) == answer)
    return found


def guessing_faults(exercises: Sequence[Exercise]) -> Iterator[str]:
    """Chance is how often a line picked at random is the wrong one."""
    if (count := len(exercises)) < _FEWEST_PAPERS:
        return
    chance = sum((1 - NO_ERROR_SHARE) / len(printed_lines(each)) for each in exercises) / count
    most = count * chance + _DEVIATIONS * math.sqrt(count * chance * (1 - chance))
    for name, right in hits(exercises).items():
        if right > most:
            yield f"picking {name} is right on {right} of {count} papers; chance is {chance:.0%}"
