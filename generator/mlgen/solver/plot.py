"""What a family says to draw. Legends and axis titles are names, worded in its labels."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, SupportsFloat

import numpy as np

from mlgen.model.exercise import PlotLayer

Stroke = Literal["solid", "dashed", "dotted", "faint"]
Marker = Literal["dot", "circle", "square", "triangle", "cross", "plus", "ring"]
Shade = Literal["light", "dark", "white"]
Numbers = Iterable[SupportsFloat]

_CURVE_SAMPLES, _ELLIPSE_SAMPLES = 81, 61


@dataclass
class Plot:
    """Layers drawn in order, on axes that fit them unless limits are set."""

    x_limits: tuple[SupportsFloat, SupportsFloat] | None = None
    y_limits: tuple[SupportsFloat, SupportsFloat] | None = None
    x_ticks: Sequence[SupportsFloat] = ()
    x_tick_labels: Sequence[str] = ()
    equal_scales: bool = False
    marks: list[PlotLayer] = field(default_factory=list)

    def line(self, x: Numbers, y: Numbers, stroke: Stroke = "solid", legend: str = "") -> "Plot":
        return self._add(PlotLayer("line", _floats(x), _floats(y), stroke, legend))

    def curve(
        self,
        function: Callable[[float], SupportsFloat],
        start: SupportsFloat,
        end: SupportsFloat,
        stroke: Stroke = "solid",
        legend: str = "",
    ) -> "Plot":
        x = np.linspace(float(start), float(end), _CURVE_SAMPLES).tolist()
        return self.line(x, map(function, x), stroke, legend)

    def hyperplane(
        self, weights: Numbers, value: SupportsFloat, stroke: Stroke = "solid", legend: str = ""
    ) -> "Plot":
        """The line on which weights · (x, y) is `value`, right across the plot's set limits."""
        if self.x_limits is None or self.y_limits is None:
            raise TypeError("a hyperplane needs a plot with both limits set")
        a, b = map(float, weights)
        x, y = [*map(float, self.x_limits)], [*map(float, self.y_limits)]
        if abs(b) >= abs(a):
            return self.line(x, [(float(value) - a * each) / b for each in x], stroke, legend)
        return self.line([(float(value) - b * each) / a for each in y], y, stroke, legend)

    def stairs(self, x: Numbers, y: Numbers, stroke: Stroke = "solid", legend: str = "") -> "Plot":
        """Each y holds from its own x to the next."""
        across, up = np.repeat(_floats(x), 2)[1:], np.repeat(_floats(y), 2)[:-1]
        return self.line(across, up, stroke, legend)

    def points(
        self,
        x: Numbers,
        y: Numbers,
        marker: Marker = "dot",
        legend: str = "",
        labels: Iterable[str] = (),
    ) -> "Plot":
        return self._add(PlotLayer("points", _floats(x), _floats(y), marker, legend, list(labels)))

    def classes(
        self, points: Sequence[Numbers], labels: Sequence[int], legends: Mapping[int, str]
    ) -> "Plot":
        """Points numbered from 1: dots for a label above 0, and circles for any other."""
        for label, legend in legends.items():
            own = {str(i + 1): [*points[i]] for i, each in enumerate(labels) if each == label}
            x, y = ([point[side] for point in own.values()] for side in (0, 1))
            self.points(x, y, "dot" if label > 0 else "circle", legend, own)
        return self

    def ellipse(
        self, centre: Numbers, radii: Numbers, stroke: Stroke = "solid", legend: str = ""
    ) -> "Plot":
        """With its axes along the plot's."""
        (x, y), (across, up) = map(float, centre), map(float, radii)
        angles = np.linspace(0, 2 * np.pi, _ELLIPSE_SAMPLES)
        return self.line(x + across * np.cos(angles), y + up * np.sin(angles), stroke, legend)

    def bars(self, x: Numbers, y: Numbers, shade: Shade = "light", legend: str = "") -> "Plot":
        """Bars up from zero. Several layers of bars stand side by side."""
        return self._add(PlotLayer("bars", _floats(x), _floats(y), shade, legend))

    def band(self, x: Numbers, low: Numbers, high: Numbers, legend: str = "") -> "Plot":
        along = _floats(x)
        outline = _floats(low) + _floats(high)[::-1]
        return self._add(PlotLayer("band", along + along[::-1], outline, "light", legend))

    def arrows(self, x: Numbers, y: Numbers, stroke: Stroke = "solid", legend: str = "") -> "Plot":
        """An arrow from each point to the next."""
        return self._add(PlotLayer("arrows", _floats(x), _floats(y), stroke, legend))

    def labels(self, x: Numbers, y: Numbers, texts: Iterable[str]) -> "Plot":
        return self._add(PlotLayer("labels", _floats(x), _floats(y), labels=list(texts)))

    def level(self, y: SupportsFloat, stroke: Stroke = "dashed", legend: str = "") -> "Plot":
        """A horizontal line across the plot."""
        return self._add(PlotLayer("level", [], _floats([y]), stroke, legend))

    def upright(self, x: SupportsFloat, stroke: Stroke = "dashed", legend: str = "") -> "Plot":
        """A vertical line across the plot."""
        return self._add(PlotLayer("upright", _floats([x]), [], stroke, legend))

    def _add(self, mark: PlotLayer) -> "Plot":
        if mark.x or mark.y:
            self.marks.append(mark)
        return self


def _floats(numbers: Numbers) -> list[float]:
    return [float(f"{float(number):.5g}") + 0.0 for number in numbers]
