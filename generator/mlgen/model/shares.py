"""How a paper's points are shared among what its parts ask."""

from collections.abc import Iterable
from typing import get_args

from mlgen.model.exercise import Asks, Exercise

ASKS: tuple[Asks, ...] = get_args(Asks)


def points_by_asks(exercises: Iterable[Exercise]) -> dict[Asks, float]:
    """Without bonus parts. Empty if a part has no label, as on older papers."""
    parts = [part for each in exercises for part in each.parts if not part.is_bonus]
    if not parts or not all(part.asks for part in parts):
        return {}
    return {asks: sum(part.points for part in parts if part.asks == asks) for asks in ASKS}


def percent_by_asks(exercises: Iterable[Exercise]) -> dict[Asks, int]:
    """Whole numbers that add up to 100: those with the largest remainders are rounded up."""
    points = points_by_asks(exercises)
    exact = {asks: round(100 * each / sum(points.values()), 6) for asks, each in points.items()}
    spare = 100 - sum(map(int, exact.values()))
    raised = sorted(exact, key=lambda asks: -(exact[asks] % 1))[:spare]
    return {asks: int(share) + (asks in raised) for asks, share in exact.items()}
