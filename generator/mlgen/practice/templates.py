"""The practice templates, filled in."""

from functools import cache

import jinja2

from mlgen.languages import load_language
from mlgen.practice.words import FOLDER, words_in
from mlgen.render.formulas import plain_text
from mlgen.render.statistical_tables import statistical_table


def filled(template: str, language: str, **values: object) -> str:
    page, words = _environment().get_template(template), words_in(language)
    return page.render(values, language=load_language(language), words=words, say=words.say)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(plain_text=plain_text, statistical_table=statistical_table)
    # The words stay as they are, so that the fonts' subsets include their letters.
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    return environment
