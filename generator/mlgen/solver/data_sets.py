"""Givens that are a table, and results that a library computes from it."""

import csv
import io
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from mlgen.solver.expression import Num
from mlgen.solver.givens import Givens
from mlgen.solver.numbers import round_significant

# A NumPy array of any shape and type.
Array = Any
MOST_BYTES = 200_000
# Fewer would not tell a divisor of n from one of n - 1.
_DIGITS_CARRIED = 5
# Programs print a p-value to three figures.
_SLACK_OF_P = 0.005


class DataGivens(Givens, frozen=True):
    """The file is itself a given, so the answers come from it exactly as it is written."""

    csv: str

    def validate(self) -> None:
        self.need("csv", len(self.csv.encode()) <= MOST_BYTES, f"be at most {MOST_BYTES:,} bytes")
        self.need("csv", self.csv.count("\n") > 1, "have a row of headings, and rows under it")

    @property
    def headings(self) -> list[str]:
        return next(csv.reader(io.StringIO(self.csv)))

    @property
    def columns(self) -> tuple[Array, ...]:
        """Floats, with NaN for an empty field; or texts, if a field is not a number."""
        return _columns(self.csv)


def as_csv(columns: Mapping[str, Array]) -> str:
    """Round the numbers first. NaN becomes an empty field, and true or false 1 or 0."""
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerows([columns, *zip(*map(_fields, columns.values()), strict=True)])
    return text.getvalue()


def computed(value: Any, within: float = 0) -> Num:
    """A step's value from NumPy or SciPy. Programs may honestly differ from it by `within`."""
    if isinstance(value, int | np.integer):
        return Num(int(value))
    if not np.isfinite(value):
        raise ArithmeticError("a result is not finite")
    # A quantile or a share can be a short decimal, which must not be rounded as a float is.
    short = Fraction(f"{value:.6f}")
    is_short = abs(float(short) - value) <= 1e-13 * abs(value)
    exact = short if is_short else float(value)
    rounding = abs(float(round_significant(exact, _DIGITS_CARRIED)) - exact)
    return Num(exact, form="decimal", error=float(within + rounding))


def p_value(value: Any) -> Num:
    return computed(value, _SLACK_OF_P * value)


def _fields(column: Array) -> list[object]:
    values = np.asarray(column)
    if values.dtype.kind not in "bf":
        return [*values.tolist()]
    is_missing = np.isnan(values)
    filled = np.where(is_missing, 0, values) + 0  # no negative zero
    fields = (filled.astype(int) if (filled % 1 == 0).all() else filled).astype(object)
    fields[is_missing] = ""
    return [*fields.tolist()]


@lru_cache(maxsize=16)
def _columns(text: str) -> tuple[Array, ...]:
    _, *rows = csv.reader(io.StringIO(text))
    return tuple(map(_column, zip(*rows, strict=True)))


def _column(fields: tuple[str, ...]) -> Array:
    try:
        column: Array = np.array([float(each or "nan") for each in fields])
    except ValueError:
        column = np.array(fields)
    column.flags.writeable = False  # every run of the solver shares it
    return column
