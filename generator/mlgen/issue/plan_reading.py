"""Reading a plan from an exam file and from options, with a named cause for each mistake."""

import datetime
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from mlgen.errors import MlgenError, suggestion
from mlgen.issue.plan import Choice, Plan, Section

FILE_FORMAT = 1
_MOST_BYTES = 1_000_000
_FILE_KEYS = ("logo", "css", "templates")
_ANY_CASE_KEYS = ("page", "formulas", "format", "difficulty")
_TABLES: dict[str, type[msgspec.Struct]] = {"exercise": Choice, "section": Section}
_ALLOWED = {
    "page": "a4 or letter",
    "formulas": "given, sheet or none",
    "format": "worked, choice or quick",
    "difficulty": "easy, medium or hard",
}


def read_plan(file: Path | None, options: Mapping[str, object]) -> Plan:
    """Options that are set win over the file's keys."""
    given = {key: value for key, value in options.items() if value is not None and value != ()}
    stored = _read_file(file) if file else {}
    if "topics" in given or "families" in given:
        stored = {k: v for k, v in stored.items() if k not in ("topics", "families", *_TABLES)}
    paths = {key: str(given[key]) for key in _FILE_KEYS if key in given}
    return _converted(stored | _tidied(given | paths, Plan, "The options"), "The options")


def _read_file(file: Path) -> dict[str, Any]:
    if file.stat().st_size > _MOST_BYTES:
        raise MlgenError(f"{file} is over the limit of 1 MB for an exam file.")
    try:
        raw = tomllib.loads(file.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise MlgenError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        advice = 'Text needs straight quotes, as in title = "Midterm".'
        raise MlgenError(f"{file} is not valid TOML: {error}. {advice}") from None
    version = raw.get("file_format", FILE_FORMAT)
    if isinstance(version, int) and version > FILE_FORMAT:
        raise MlgenError(f"{file} has format {version}, from a newer mlgen. Upgrade mlgen.")
    data = _tidied(raw, Plan, str(file))
    _converted(data, str(file))
    return data | {key: str(file.parent / data[key]) for key in _FILE_KEYS if data.get(key)}


def _tidied(table: Mapping[str, Any], kind: type[msgspec.Struct], where: str) -> dict[str, Any]:
    """The table with its keys checked, whatever their case, and its dates as text."""
    tidy: dict[str, Any] = {}
    for typed, value in table.items():
        key = typed.lower().replace("-", "_")
        if key not in kind.__struct_fields__:
            raise MlgenError(f"{where}: '{typed}' is not a key here.{_key_advice(key, kind)}")
        if key in tidy:
            raise MlgenError(f"{where}: '{key}' is set twice. Remove one.")
        tidy[key] = _tidied_value(key, value, where)
    return tidy


def _tidied_value(key: str, value: Any, where: str) -> Any:
    if key in _TABLES:
        tables = value if isinstance(value, list | tuple) else [value]
        if not all(isinstance(each, Mapping) for each in tables):
            raise MlgenError(f"{where}: start each {key} with a line [[{key}]].")
        return [
            _tidied(each, _TABLES[key], f"{where}, {key} {n}") for n, each in enumerate(tables, 1)
        ]
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().replace("T", " ")
    if key in _ANY_CASE_KEYS and isinstance(value, list | tuple):
        return [_tidied_value(key, each, where) for each in value]
    return value.strip().lower() if key in _ANY_CASE_KEYS and isinstance(value, str) else value


def _key_advice(key: str, kind: type[msgspec.Struct]) -> str:
    if kind is not Plan and key in Plan.__struct_fields__ and key != "count":
        return " It belongs at the top of the file, above the first line in [[brackets]]."
    fields = kind.__struct_fields__
    return suggestion(key, fields) or f" The keys are {', '.join(fields)}."


def _converted(data: Mapping[str, Any], where: str) -> Plan:
    try:
        return msgspec.convert(data, Plan, strict=False)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$.")
        place = re.sub(r"\[(\d+)\]\.?", lambda found: f" {int(found[1]) + 1}, ", place).strip("`, ")
        allowed = next(
            (text for key, text in _ALLOWED.items() if re.search(rf"\b{key}\b", place)), ""
        )
        advice = f"Use {allowed}." if allowed else "Change it."
        problem = (
            problem.replace("`str`", "text")
            .replace("`int`", "a whole number")
            .replace("`float`", "a number")
        )
        raise MlgenError(
            f"{where}: '{place}' is wrong ({problem.replace(' | null', '')}). {advice}"
        ) from None
