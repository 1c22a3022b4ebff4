"""That a variant makes a sound multiple-choice exercise."""

from collections.abc import Iterator
from itertools import combinations

from mlgen.model.acceptance import accepts, flat
from mlgen.model.exercise import Blank, Exercise
from mlgen.questions.choice import as_choice
from mlgen.support.errors import FamilyError


def choice_faults(exercise: Exercise) -> Iterator[str]:
    """Set a worked exercise as multiple choice, and judge the options by its own blanks."""
    try:
        lettered = as_choice(exercise, "check", repr(exercise.given))
    except FamilyError as error:
        yield str(error)
        return
    for worked, part in zip(exercise.parts, lettered.parts, strict=True):
        for blank, choice in zip(worked.blanks, part.blanks, strict=True):
            if choice.is_lettered:
                yield from (f"part ({part.label}): {each}" for each in option_faults(blank, choice))


def option_faults(worked: Blank, choice: Blank) -> Iterator[str]:
    listed = "; ".join(option.text for option in choice.options)
    right = [option.value for option in choice.options if accepts(worked, option.number)]
    if right != [choice.answer]:
        yield f"the key says {choice.answer}, but of {listed} the right ones are {right}"
    widths = flat(worked.tolerance)
    for one, other in combinations([flat(option.number) for option in choice.options], 2):
        if all(abs(a - b) <= 2 * width for a, b, width in zip(one, other, widths, strict=True)):
            yield f"two of the options {listed} are within the tolerance of one number"
