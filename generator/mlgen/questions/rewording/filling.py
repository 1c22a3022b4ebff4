"""An exam file's text, filled in with a variant's values. It runs in Jinja's sandbox."""

from collections.abc import Mapping
from functools import cache

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from mlgen.families.wording import problem_in_words
from mlgen.families.wording_filters import environment, place_numbers, unmarked
from mlgen.languages import Language
from mlgen.support.errors import MlgenError
from mlgen.text.checking import refuse_unprintable
from mlgen.text.errors import TextError
from mlgen.text.spans import spans


def filled(text: str, values: Mapping[str, object], language: Language, where: str) -> str:
    """`where` names the text in messages."""
    ready = with_numbers_placed(rendered(text, values, language, where), language)
    if "![" in ready:
        raise MlgenError(f"{where}: a picture cannot go here. Put it in a question file, with add.")
    try:
        refuse_unprintable(ready)
    except TextError as error:
        raise MlgenError(f"{where}: {error}") from None
    return ready


def rendered(text: str, values: Mapping[str, object], language: Language, where: str) -> str:
    try:
        return _compiled(text, language.code).render(values).strip()
    except (jinja2.TemplateError, ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise MlgenError(f"{where}: {problem_in_words(error, values)}") from None


def with_numbers_placed(text: str, language: Language) -> str:
    """A dollar sign that is money is escaped, or a wording would take it to open a formula."""
    pieces, place = [], 0
    for start, end, _ in (*spans(unmarked(text, "0")), (len(text), len(text), "")):
        prose = text[place:start].replace("\\$", "$").replace("$", "\\$")
        pieces += [place_numbers(prose, language), unmarked(text[start:end])]
        place = end
    return "".join(pieces)


@cache
def _compiled(text: str, language: str) -> jinja2.Template:
    return environment(language, ImmutableSandboxedEnvironment).from_string(text)
