"""The error for a page that cannot be printed as it should be."""

from mlgen.support.errors import MlgenError


class LayoutError(MlgenError):
    """A page would be printed wrongly."""


class MisfitError(LayoutError):
    """A paper has other pages than its plan, or a box out of its fixed place."""
