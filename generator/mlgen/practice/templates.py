"""The practice templates, filled in with the sentences of templates/practice/<language>.toml."""

from functools import partial

from markupsafe import Markup, escape

from mlgen.languages import load_language, phrasebook
from mlgen.render.formulas import plain_text
from mlgen.render.statistical_tables import statistical_table
from mlgen.support.locations import TEMPLATES
from mlgen.support.templates import templates_in

FOLDER = TEMPLATES / "practice"
_TEMPLATES = templates_in("practice")
_TEMPLATES.filters.update(plain_text=plain_text, statistical_table=statistical_table)


def filled(template: str, language: str, **values: object) -> str:
    sentences = dict(phrasebook("practice", language))
    values |= {"topic_names": sentences.pop("topics"), "sentences": sentences}
    page = _TEMPLATES.get_template(template)
    return page.render(values, language=load_language(language), say=partial(say, language))


def say(language: str, name: str, /, **values: str | int) -> Markup:
    html = {key: each if isinstance(each, int) else escape(each) for key, each in values.items()}
    sentence = str(escape(phrasebook("practice", language)[name]))
    return Markup(load_language(language).filled(sentence, html))
