"""A family's code, loaded from its folder."""

import importlib
import sys
from collections.abc import Callable, Mapping
from functools import cache
from types import ModuleType
from typing import Any

from mlgen.families.error_locations import locating_errors
from mlgen.families.listing import Listing
from mlgen.solver.data_sets import DataGivens
from mlgen.solver.draws import Draw, stream_seed
from mlgen.solver.givens import Givens, givens_from_json
from mlgen.solver.work import Work
from mlgen.support.errors import FamilyError


class Family:
    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self.id = listing.id
        self.folder = listing.folder
        self.metadata = listing.metadata
        self.unworded_givens = listing.unworded_givens
        # A package of its own lets oracle.py say `from .family import Given`.
        self._package = f"_mlgen_family_{stream_seed(str(listing.folder)):x}"
        package = ModuleType(self._package)
        package.__path__ = [str(listing.folder)]
        sys.modules[self._package] = package
        with locating_errors(self.folder):
            module = self.module("family")
        for name in ("Given", "draw", "solve"):
            if not hasattr(module, name):
                raise FamilyError(f"{self.folder / 'family.py'} needs to define `{name}`.")
        if issubclass(module.Given, DataGivens) != self.metadata.has_data:
            raise FamilyError(
                f"{self.folder}: a family with a data set needs both `Given(DataGivens)` in "
                "family.py and has_data = true in family.toml."
            )
        self._given_type: type[Givens] = module.Given
        self.draw: Callable[[Draw], Givens] = module.draw
        self.solve: Callable[[Any, Work], None] = module.solve

    def module(self, name: str) -> ModuleType:
        return importlib.import_module(f"{self._package}.{name}")

    def place_of(self, function: Callable[..., object]) -> str:
        code = getattr(function, "__code__", None)
        return f"{self.folder / 'family.py'}, line {code.co_firstlineno if code else 1}"

    def expression_answers(self, given: Givens) -> list[str]:
        """A question file's formulas in symbols, which are not on the solver's sheet."""
        return []

    def read_givens(self, data: Mapping[str, object]) -> Givens:
        return givens_from_json(self._given_type, data)


@cache
def load_family(listing: Listing) -> Family:
    return Family(listing)
