"""A recipe is a digest of all that a file is made from."""

from functools import cache
from hashlib import sha256

import msgspec

from mlgen import __version__
from mlgen.model.paper import PageSettings
from mlgen.support.locations import LANGUAGES, TEMPLATES


def recipe_of(*ingredients: str | bytes | msgspec.Raw) -> str:
    digest = sha256()
    for each in ingredients:
        digest.update(each.encode() if isinstance(each, str) else each)
    return digest.hexdigest()[:32]


def content_digest(value: object) -> str:
    """Unlike a recipe, it is the same in every release."""
    return recipe_of(msgspec.json.encode(value, order="deterministic"))


def design_recipe(design: PageSettings) -> str:
    """What every PDF of an assignment depends on."""
    return recipe_of(_templates_digest(), msgspec.json.encode(design))


@cache
def _templates_digest() -> str:
    files = sorted(path for path in (*TEMPLATES.iterdir(), *LANGUAGES.iterdir()) if path.is_file())
    return recipe_of(__version__, *(path.read_bytes() for path in files))
