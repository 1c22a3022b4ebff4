"""What feedback says of how a formula was read."""

from mlgen.expressions.parsing import parsed
from mlgen.expressions.printing import as_tex, shape
from mlgen.expressions.tree import UNDONE
from mlgen.languages import load_language
from mlgen.model.exercise import Blank, Json

# Past these, a formula may be too wide or tall for the page, and is shown as text.
_LONGEST, _MOST_LEVELS = 120, 10


def read_as(value: Json, blank: Blank, language: str) -> str:
    """Markdown. It is empty for any other kind of answer."""
    rules, say = blank.expression, load_language(language).say
    if not (rules and value):
        return ""
    if value == UNDONE:
        return say("derivative_undone")
    fits = len(value) <= _LONGEST and sum(map(value.count, "/^")) <= _MOST_LEVELS
    shown = f"${as_tex(parsed(value, rules.names), rules.symbols)}$" if fits else f"`{value}`"
    said = say("read_as", formula=shown)
    return (
        f"{said} {say('repeats_question')}" if shape(value) in map(shape, rules.printed) else said
    )
