"""What an exercise with a data set has besides: its file's name, and the code for its key."""

import re
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from types import SimpleNamespace

import jinja2

from mlgen.families.variant import Variant
from mlgen.families.wording import placing_errors
from mlgen.solver.data_sets import DataGivens
from mlgen.support.format_versions import read_utf8

_CODE_FILE = "code.md"


def data_facts(variant: Variant) -> SimpleNamespace | None:
    """The wording's `data`. The name tells the content, and nothing of the method."""
    if not isinstance(given := variant.given, DataGivens):
        return None
    stem = re.sub(r"[^a-z0-9]+", "-", variant.story.lower()).strip("-") or "data"
    name = f"{stem}-{sha256(given.csv.encode()).hexdigest()[:8]}.csv"
    return SimpleNamespace(name=name, rows=len(given.columns[0]), columns=given.headings)


def key_code(variant: Variant, values: Mapping[str, object]) -> str:
    """Numbers are printed as programs read them, unlike a wording's."""
    if not (path := variant.family.listing.kind_file(_CODE_FILE)):
        return ""
    with placing_errors(path, values):
        return _compiled(read_utf8(path)).render(values).strip()


@cache
def _compiled(source: str) -> jinja2.Template:
    return jinja2.Environment(undefined=jinja2.StrictUndefined).from_string(source)
