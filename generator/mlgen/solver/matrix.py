"""Vectors and small matrices of Nums, which remember their expression as a whole."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from mlgen.solver.expression import Num, Scalar, Symbol, num

MatrixOperation = Literal["+", "-", "*", "/", "@", "negate", "transpose"]


@dataclass(slots=True, eq=False)
class Matrix:
    """A vector (one axis, printed as a column) or a matrix (two axes)."""

    cells: NDArray[np.object_]
    operation: MatrixOperation | None = None
    operands: tuple[Matrix | Num, ...] = ()
    symbol: Symbol | None = None

    @property
    def value(self) -> list[Any]:
        """The plain values: a list for a vector, a list of rows for a matrix."""
        return list(self.reshaped(cell.value for cell in self).tolist())

    @property
    def T(self) -> Matrix:  # noqa: N802
        """The transpose; of a vector, a matrix with one row."""
        cells = self.cells.T if self.cells.ndim == 2 else self.cells.reshape(1, -1)
        return Matrix(cells, "transpose", (self,))

    def __add__(self, other: Matrix) -> Matrix:
        return Matrix(self.cells + self._alike(other), "+", (self, other))

    def __sub__(self, other: Matrix) -> Matrix:
        return Matrix(self.cells - self._alike(other), "-", (self, other))

    def __neg__(self) -> Matrix:
        return Matrix(-self.cells, "negate", (self,))

    def __rmul__(self, factor: Scalar) -> Matrix:
        scale = num(factor)
        return Matrix(self.reshaped(scale * cell for cell in self), "*", (scale, self))

    __mul__ = __rmul__

    def __truediv__(self, divisor: Scalar) -> Matrix:
        scale = num(divisor)
        return Matrix(self.reshaped(cell / scale for cell in self), "/", (self, scale))

    def __matmul__(self, other: Matrix) -> Matrix:
        left = self.cells.reshape(-1, 1) if self.cells.ndim == 1 else self.cells
        return Matrix(left @ other.cells, "@", (self, other))

    def __getitem__(self, index: int | tuple[int, int]) -> Num:
        cell: Num = self.cells[index]
        return cell

    def __iter__(self) -> Iterator[Num]:
        """Every cell, row by row."""
        return iter(self.cells.ravel().tolist())

    def __len__(self) -> int:
        return len(self.cells)

    def reshaped(self, cells: Iterable[object]) -> NDArray[np.object_]:
        """Other cells in this one's shape."""
        return np.fromiter(cells, dtype=object).reshape(self.cells.shape)

    def named(self, symbol: Symbol) -> Matrix:
        """Name it A, and each cell A_{12} or the like. A vector's cells are a series."""
        self.symbol = symbol
        for cell, own in zip(self, _cell_symbols(symbol, self.cells.shape), strict=True):
            cell.symbol = own
        return self

    def _alike(self, other: Matrix) -> NDArray[np.object_]:
        if other.cells.shape != self.cells.shape:
            raise ValueError(f"shapes {self.cells.shape} and {other.cells.shape} differ")
        return other.cells


@lru_cache(maxsize=1024)
def _cell_symbols(symbol: Symbol, shape: tuple[int, ...]) -> tuple[Symbol, ...]:
    name = symbol.tex
    base = f"({name})" if any(mark in name for mark in "_^ ") else name
    indices = ("".join(str(each + 1) for each in place) for place in np.ndindex(shape))
    if len(shape) == 1:
        return tuple(Symbol(base + "_#", int(index), index) for index in indices)
    return tuple(Symbol(f"{base}_{{{index}}}") for index in indices)


def cells_of(quantity: Num | Matrix) -> list[Num]:
    return list(quantity) if isinstance(quantity, Matrix) else [quantity]


def vector(entries: Iterable[Scalar]) -> Matrix:
    return Matrix(np.fromiter(map(num, entries), dtype=object))


def matrix(rows: Iterable[Iterable[Scalar]]) -> Matrix:
    listed = [list(row) for row in rows]
    if len({len(row) for row in listed}) != 1:
        raise ValueError("a matrix needs rows of one length")
    return Matrix(vector(cell for row in listed for cell in row).cells.reshape(len(listed), -1))
