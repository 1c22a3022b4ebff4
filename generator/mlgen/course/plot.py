"""How the totals are spread, with the letters' boundaries."""

from collections import Counter
from collections.abc import Mapping, Sequence

from mlgen.model.exercise import Axis, Figure, PlotLayer
from mlgen.render.figures.bitmaps import png_of
from mlgen.render.figures.plots import plot_drawing

_SIZE = 600, 240
# Pixels that hold one character of a letter.
_CHARACTER = 8
_LONGEST_LETTER = 12


def totals_plot(percents: Sequence[float], letters: Mapping[str, float]) -> bytes:
    """A total of 100 or more is in the last bar."""
    # Narrow bars, if wide ones would lie across the boundaries.
    band = 1 if any(least % 5 for least in letters.values()) else 5
    counts = Counter(min(int(each // band) * band, 100 - band) for each in percents)
    low, tallest = min(min(counts), 50) // 10 * 10, max(counts.values())
    # Every band is given, since the narrowest gap between two sets the bars' width.
    starts = range(low, 100, band)
    bars = PlotLayer("bars", [x + band / 2 for x in starts], [counts[x] for x in starts], "light")
    lines = [PlotLayer("upright", [x], [], "dashed") for x in letters.values() if low < x < 100]
    figure = Figure(
        "How many students have each total",
        Axis("Total (%)", (low, 100), [*range(low, 101, 10)]),
        Axis("Students", (0, tallest * 1.3), [*range(tallest + 1)] if tallest < 8 else []),
        [*lines, bars, _letters(letters, low, tallest)],
    )
    return png_of(plot_drawing(figure, _SIZE), zoom=3)


def _letters(letters: Mapping[str, float], low: float, tallest: int) -> PlotLayer:
    """Each above the middle of its range, and on two levels if they would touch."""
    names = sorted(letters, key=letters.__getitem__)
    ends = [*(max(letters[each], low) for each in names), 100]
    shown = [(name[:_LONGEST_LETTER], ends[at], ends[at + 1]) for at, name in enumerate(names)]
    shown = [(name, start, end) for name, start, end in shown if start < end]
    room = _CHARACTER * (100 - low) / _SIZE[0]
    is_tight = any(end - start < room * len(name) for name, start, end in shown)
    heights = [tallest * (1.22 - 0.12 * is_tight * (at % 2)) for at in range(len(shown))]
    middles = [(start + end) / 2 for _, start, end in shown]
    return PlotLayer("labels", middles, heights, labels=[name for name, _, _ in shown])
