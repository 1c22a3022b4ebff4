"""Everything that a family.py imports. docs/families.md explains how to use it."""

from fractions import Fraction

from mlgen.core.algebra import adjugate, determinant, dot, identity, norm, squared_norm, trace
from mlgen.core.diagram import Diagram
from mlgen.core.draws import Draw
from mlgen.core.entries import Decision
from mlgen.core.expression import Num, num
from mlgen.core.functions import (
    PI,
    argmax,
    argmin,
    ceil,
    chi_squared_critical,
    choose,
    exp,
    floor,
    ln,
    log2,
    log10,
    maximum,
    minimum,
    normal_cdf,
    normal_density,
    normal_quantile,
    product,
    sigmoid,
    sqrt,
    t_critical,
    tanh,
    total,
    written,
)
from mlgen.core.givens import Count, Givens, Label, PositiveCount
from mlgen.core.matrix import Matrix, matrix, vector
from mlgen.core.plot import Plot
from mlgen.core.work import Work

__all__ = [
    "PI",
    "Count",
    "Decision",
    "Diagram",
    "Draw",
    "Fraction",
    "Givens",
    "Label",
    "Matrix",
    "Num",
    "Plot",
    "PositiveCount",
    "Work",
    "adjugate",
    "argmax",
    "argmin",
    "ceil",
    "chi_squared_critical",
    "choose",
    "determinant",
    "dot",
    "exp",
    "floor",
    "identity",
    "ln",
    "log2",
    "log10",
    "matrix",
    "maximum",
    "minimum",
    "norm",
    "normal_cdf",
    "normal_density",
    "normal_quantile",
    "num",
    "product",
    "sigmoid",
    "sqrt",
    "squared_norm",
    "t_critical",
    "tanh",
    "total",
    "trace",
    "vector",
    "written",
]
