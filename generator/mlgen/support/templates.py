"""The shipped templates of exports and practice pages."""

from functools import cache

import jinja2

from mlgen.support.locations import TEMPLATES


@cache
def templates_in(folder: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES / folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    # Letters stay as they are, so that a page's subsets of the fonts include them.
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    return environment
