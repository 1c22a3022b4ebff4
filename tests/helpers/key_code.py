"""The code in a key, and whether what it prints agrees with that key."""

import re
from pathlib import Path

from mlgen.families.bank import open_bank
from mlgen.model.acceptance import accepts

WITH_DATA = [each.id for each in open_bank().in_topic("data")]


def program(exercise, language):
    """Saves the data file where the program looks for it."""
    Path(exercise.data.name).write_bytes(exercise.data.content)
    (code,) = re.findall(rf"```{language}\n(.*?)```", exercise.code, re.DOTALL)
    return code


def unprinted_answers(exercise, printed):
    """Each number of the key must come in its turn, well inside its range."""
    numbers = map(float, re.findall(r"-?\d+\.?\d*(?:e[-+]\d+)?", printed))
    blanks = [blank for part in exercise.parts for blank in part.blanks if blank.is_numeric]
    assert len(blanks) > 3
    return [blank for blank in blanks if not any(accepts(blank, x, 0.2) for x in numbers)]
