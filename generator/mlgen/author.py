"""Everything that a family.py imports. docs/families.md explains how to use it."""

from fractions import Fraction

from mlgen.solver.algebra import adjugate, determinant, dot, identity, norm, squared_norm, trace
from mlgen.solver.diagram import Diagram
from mlgen.solver.draws import Draw
from mlgen.solver.expression import Num, num
from mlgen.solver.functions import (
    PI,
    argmax,
    argmin,
    ceil,
    chi_squared_critical,
    choose,
    either,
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
from mlgen.solver.givens import Count, Givens, Label, PositiveCount
from mlgen.solver.matrix import Matrix, matrix, vector
from mlgen.solver.plot import Plot
from mlgen.solver.sheet_entries import Decision
from mlgen.solver.work import Work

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
    "either",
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
