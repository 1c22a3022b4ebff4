"""What a blank stores so that a formula in it can be marked. Add fields only with defaults."""

from typing import Literal

from msgspec import Struct

# A root makes the expression zero, and an optimum makes its derivative zero.
Operation = Literal["value", "derivative", "root", "optimum"]
Replacements = tuple[tuple[str, str], ...]


class Symbol(Struct, frozen=True, omit_defaults=True):
    """A variable and its domain: a range that may lack its ends, or a list of `values`."""

    name: str
    tex: str
    low: float | None = None
    high: float | None = None
    is_whole: bool = False
    values: tuple[float, ...] = ()
    # The expression that it is short for, if any.
    means: str = ""


class Follows(Struct, frozen=True, omit_defaults=True):
    """How an answer comes from earlier ones, which `expression` and `where` call by name."""

    operation: Operation
    expression: str
    symbol: str = ""
    # What then takes the place of some symbols.
    where: Replacements = ()
    # Further names: each for an earlier answer with some symbols replaced, as in g[x = 0].
    at: tuple[tuple[str, str, Replacements], ...] = ()


class ExpressionRules(Struct, frozen=True, omit_defaults=True):
    symbols: tuple[Symbol, ...]
    # The only symbols that the answer may use, if the question limits them.
    terms: tuple[str, ...] = ()
    # What the question itself prints that has the answer's value, as in "Simplify ...".
    printed: tuple[str, ...] = ()
    # Whether the question has logarithms to other bases, so that a bare log is unclear.
    has_other_logs: bool = False
    # What later answers call this one.
    name: str = ""
    follows: Follows | None = None
    # Whether the question says that it builds on no earlier answer.
    stands_alone: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.symbols)
