"""What feedback says of how a formula was read."""

from mlgen.expressions.parsing import parsed
from mlgen.expressions.printing import as_tex, shape
from mlgen.expressions.tree import UNDONE
from mlgen.languages import load_language
from mlgen.model.exercise import Blank, Json


def read_as(value: Json, blank: Blank, language: str) -> str:
    """Markdown. It is empty for any other kind of answer."""
    rules, say = blank.expression, load_language(language).say
    if not (rules and value):
        return ""
    if value == UNDONE:
        return say("derivative_undone")
    said = say("read_as", formula=f"${as_tex(parsed(value, rules.names), rules.symbols)}$")
    return (
        f"{said} {say('repeats_question')}" if shape(value) in map(shape, rules.printed) else said
    )
