"""Ways to pick a classmate's wrong line without checking any, none of which may beat chance."""

import math
import re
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


def number_from_nowhere(lines: list[list[str]], data: str) -> int:
    """The first line with a number that is neither in the data nor a result above."""
    known = {0, 1, 2, *_numbers(data)}
    known |= {each / 100 for each in known}
    for number, line in enumerate(lines, 1):
        for used, result in map(_sides, line):
            if used - known:
                return number
            known |= result
    return 0


def after_unused_result(lines: list[list[str]]) -> int:
    """The line of the first equation after a result that nothing below uses."""
    sides = [(number, *_sides(each)) for number, line in enumerate(lines, 1) for each in line]
    for place, (_, _, result) in enumerate(sides[:-1], 1):
        if result and not any(result & used for _, used, _ in sides[place:]):
            return sides[place][0]
    return 0


def _sides(equation: str) -> tuple[set[float], set[float]]:
    """The numbers that it uses, and those of its result."""
    _, *sides = re.split(r" (?:=|\\approx) ", equation)
    return _numbers(sides[-2] if sides[1:] else sides[0]), _numbers(sides[-1])


def _numbers(text: str) -> set[float]:
    return {*map(float, re.findall(r"\d+(?:\.\d+)?", re.sub(r"\\,|\u202f|log_\{10\}", "", text)))}


def hits(exercises: Sequence[Exercise]) -> Counter[str]:
    """How often each rule names the right option."""
    found: Counter[str] = Counter()
    for exercise in exercises:
        lines, answer = printed_lines(exercise), exercise.parts[0].answer
        data = re.sub(r"(?m)^\*\*[^*]+\*\*\N{EM SPACE}.+", "", exercise.statement)
        picks = {name: rule(lines) for name, rule in RULES.items()} | {
            "the first line with a number from nowhere": number_from_nowhere(lines, data),
            "the line after an unused result": after_unused_result(lines),
        }
        found.update({name: int(str(pick or NO_ERROR) == answer) for name, pick in picks.items()})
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
