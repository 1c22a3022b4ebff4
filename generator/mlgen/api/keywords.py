"""Functions whose keyword arguments are the fields of a record, so that each is declared once."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec, TypeVar, cast, get_type_hints

from msgspec import Struct

from mlgen.planning.exam_file import checked_keys

Fields = ParamSpec("Fields")
Options = TypeVar("Options", bound=Struct)
Result = TypeVar("Result")


def keywords_from(
    record: Callable[Fields, Options],
) -> Callable[[Callable[[Options], Result]], Callable[Fields, Result]]:
    """Callers pass the record's fields, and the function receives the record.

    Type checkers and editors see the fields through `Fields`; `help()` sees them in the signature.
    """

    def decorate(function: Callable[[Options], Result]) -> Callable[Fields, Result]:
        @wraps(function)
        def call(*arguments: Fields.args, **keywords: Fields.kwargs) -> Result:
            given = {key: value for key, value in keywords.items() if value is not None}
            checked = checked_keys(given, cast(type[Struct], record), "The options")
            return function(record(*arguments, **checked))

        types, result = get_type_hints(record), signature(function).return_annotation
        fields = [
            p.replace(annotation=types[p.name]) for p in signature(record).parameters.values()
        ]
        call.__annotations__ = {**{each.name: each.annotation for each in fields}, "return": result}
        cast(Any, call).__signature__ = signature(function).replace(parameters=fields)
        return call

    return decorate
