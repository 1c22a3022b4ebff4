"""The expressions in a file such as predict.toml: Jinja's, on exact givens and steps."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from types import SimpleNamespace
from typing import Any

import jinja2
import numpy as np
from msgspec.structs import asdict

from mlgen.families.listing import Listing
from mlgen.families.wording import problem_in_words
from mlgen.solver.givens import Givens
from mlgen.support.errors import FamilyError, suggestion


def value_in(file: str, expression: str, listing: Listing, **values: object) -> Any:
    try:
        value = _compiled(expression)(**values)
        return str(value) if isinstance(value, jinja2.Undefined) else value  # which raises
    except (jinja2.TemplateError, ArithmeticError, LookupError, TypeError, ValueError) as error:
        problem = problem_in_words(error, values).rstrip(".")
        raise FamilyError(f"{listing.kind_file(file)}, in “{expression}”: {problem}.") from None


def named(values: Givens | Mapping[str, object]) -> SimpleNamespace:
    """A copy whose lists take arithmetic entry by entry, and stay exact."""
    return SimpleNamespace(**_as_arrays(values))


def _as_arrays(value: Any) -> Any:
    if isinstance(value, Givens):
        value = asdict(value)
    if isinstance(value, dict):
        return {name: _as_arrays(each) for name, each in value.items()}
    return np.array(value, object) if isinstance(value, list | tuple | np.ndarray) else value


def with_values(
    given: Givens, new: Mapping[str, object], listing: Listing, file: str, /, **values: object
) -> dict[str, Any]:
    """As JSON, with new values for givens or for entries such as "weights[0]"."""
    changed = vars(named(given))
    for target, value in new.items():
        name, _, index = target.partition("[")
        if name not in changed:
            hint = suggestion(name, changed)
            raise FamilyError(f"{listing.kind_file(file)}: there is no given '{name}'.{hint}")
        if not index:
            changed[name] = value
            continue
        place = value_in(file, f"({index.removesuffix(']')})", listing, **values)
        try:
            changed[name][place] = value
        except (LookupError, TypeError, ValueError) as error:
            raise FamilyError(f"{listing.kind_file(file)}, in “{target}”: {error}.") from None
    return {name: _as_json(value) for name, value in changed.items()}


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _as_json(each) for name, each in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return _as_json(value.tolist())
    if isinstance(value, list | tuple):
        return [*map(_as_json, value)]
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else str(value)
    return value


@cache
def _compiled(expression: str) -> jinja2.environment.TemplateExpression:
    environment = jinja2.Environment(undefined=jinja2.StrictUndefined)
    return environment.compile_expression(expression, undefined_to_none=False)
