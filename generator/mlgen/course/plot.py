"""How the totals are spread, with the letters' boundaries."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from mlgen.model.exercise import Axis, Figure, PlotLayer
from mlgen.render.figures.bitmaps import png_of
from mlgen.render.figures.plots import figure_drawing

_BAND = 5
# So many per cent of the axis hold one character of a letter.
_CHARACTER = 2.4
_LONGEST_LETTER = 12


def totals_plot(percents: Sequence[float], letters: Mapping[str, float]) -> bytes:
    """A total of 100 or more is in the last bar."""
    counts = Counter(min(int(each // _BAND), 100 // _BAND - 1) for each in percents)
    # Every band is given, since the narrowest gap between two sets the bars' width.
    bands = range(min(min(counts), 10) // 2 * 2, 100 // _BAND)
    low, tallest = bands[0] * _BAND, max(counts.values())
    bars = PlotLayer(
        "bars", [_BAND * (b + 0.5) for b in bands], [counts[b] for b in bands], "light"
    )
    lines = [PlotLayer("upright", [x], [], "dashed") for x in letters.values() if low < x < 100]
    figure = Figure(
        "How many students have a total in each band of five per cent",
        Axis(f"Total (%) of {len(percents)} in the uploads", (low, 100), [*range(low, 101, 10)]),
        Axis("Students", (0, tallest * 1.3), [*range(0, tallest + 1, math.ceil(tallest / 5))]),
        [*lines, bars, _letters(letters, low, tallest)],
    )
    return png_of(figure_drawing(figure), zoom=4)


def _letters(letters: Mapping[str, float], low: float, tallest: int) -> PlotLayer:
    """Each above the middle of its range, and on two levels if they would touch."""
    names = sorted(letters, key=letters.__getitem__)
    ends = [*(max(letters[each], low) for each in names), 100]
    shown = [(name[:_LONGEST_LETTER], ends[at], ends[at + 1]) for at, name in enumerate(names)]
    shown = [(name, start, end) for name, start, end in shown if start < end]
    room = _CHARACTER * (100 - low) / 100
    is_tight = any(end - start < room * len(name) for name, start, end in shown)
    heights = [tallest * (1.22 - 0.12 * is_tight * (at % 2)) for at in range(len(shown))]
    middles = [(start + end) / 2 for _, start, end in shown]
    return PlotLayer("labels", middles, heights, labels=[name for name, _, _ in shown])
