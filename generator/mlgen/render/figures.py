"""A figure as SVG, in black, white and grey."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from markupsafe import escape

from mlgen.records import Axis, Figure, Mark

_WIDTH, _HEIGHT = 300.0, 150.0
_EQUAL_SCALES_HEIGHT = 200.0
_LEFT, _TOP, _BELOW, _GAP = 52, 10, 36, 16
_FONT_SIZE = 11
_CHARACTER_WIDTH = 6.0
_STROKES = {
    "solid": 'stroke="#000" stroke-width="1.4"',
    "dashed": 'stroke="#000" stroke-width="1" stroke-dasharray="5 3"',
    "dotted": 'stroke="#000" stroke-width="1.2" stroke-dasharray="1.2 2.4"',
    "faint": 'stroke="#999" stroke-width="0.8"',
}
_SHADES = {"light": "#d8d8d8", "dark": "#666", "white": "#fff"}
# Each marker's outline, relative to its point, and its fill.
_MARKERS = {
    "dot": ("m-2.8 0a2.8 2.8 0 1 0 5.6 0a2.8 2.8 0 1 0 -5.6 0", "#000"),
    "circle": ("m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0 -6.4 0", "#fff"),
    "ring": ("m-6.5 0a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0 -13 0", "none"),
    "square": ("m-3 -3h6v6h-6z", "#888"),
    "triangle": ("m0 -4l4 7h-8z", "#fff"),
    "cross": ("m-3.2 -3.2l6.4 6.4m0 -6.4l-6.4 6.4", "none"),
    "plus": ("m-4 0h8m-4 -4v8", "none"),
}

Point = tuple[float, float]


@dataclass
class _Scale:
    low: float
    high: float
    length: float = 1

    def __call__(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low) * self.length

    def ticks(self, axis: Axis) -> list[tuple[float, str]]:
        values = axis.ticks or self._round_values()
        labels = axis.tick_labels or [f"{value + 0.0:.10g}".replace("-", "−") for value in values]
        return list(zip(values, labels, strict=True))

    def _round_values(self) -> list[float]:
        rough = (self.high - self.low) / max(self.length / 28, 2)
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [round(index * step, 12) for index in range(first, last + 1)]


def figure_svg(figure: Figure) -> str:
    return _Canvas(figure).svg()


class _Canvas:
    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self._bars = [mark for mark in figure.marks if mark.kind == "bars"]
        places = sorted({x for mark in self._bars for x in mark.x})
        self._bar_pitch = min((right - left for left, right in pairwise(places)), default=1.0)
        xs = [x for mark in figure.marks for x in mark.x]
        xs += [x + side * self._bar_pitch / 2 for x in places for side in (-1, 1)]
        ys = [y for mark in figure.marks for y in mark.y] + [0.0] * bool(self._bars)
        self._x, self._y = _fitted(figure.x, xs, _WIDTH), _fitted(figure.y, ys, _HEIGHT)
        if figure.equal_scales:
            spans = self._x.high - self._x.low, self._y.high - self._y.low
            unit = min(_WIDTH / spans[0], _EQUAL_SCALES_HEIGHT / spans[1])
            self._x.length, self._y.length = unit * spans[0], unit * spans[1]

    def svg(self) -> str:
        named = [mark for mark in self._figure.marks if mark.legend]
        legend = max((30 + _CHARACTER_WIDTH * len(mark.legend) for mark in named), default=0)
        width = _LEFT + self._x.length + _GAP + legend
        height = _TOP + max(self._y.length + _BELOW, 16 * len(named))
        frame = f'<rect width="{self._x.length:.1f}" height="{self._y.length:.1f}"'
        return "".join([
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
            f'viewBox="{-_LEFT} {-_TOP} {width:.0f} {height:.0f}" font-size="{_FONT_SIZE}" '
            f'font-family="mlgen-text, mlgen-math, serif"><clipPath id="frame">{frame}/></clipPath>',
            *self._axes(),
            '<g clip-path="url(#frame)">',
            *(self._shape(mark) for mark in self._figure.marks if mark.kind != "points"),
            f'</g>{frame} fill="none" stroke="#000" stroke-width="0.7"/>',
            *(self._shape(mark) for mark in self._figure.marks if mark.kind == "points"),
            *self._labels(),
            *(self._legend(mark, 8 + 16 * row) for row, mark in enumerate(named)),
            "</svg>",
        ])  # fmt: skip

    def _axes(self) -> Iterator[str]:
        right, bottom = self._x.length, self._y.length
        across = [(self._x(value), text) for value, text in self._x.ticks(self._figure.x)]
        up = [(bottom - self._y(value), text) for value, text in self._y.ticks(self._figure.y)]
        grid = [f"M{x:.1f} 0V{bottom + 3:.1f}" for x, _ in across]
        grid += [f"M-3 {y:.1f}H{right:.1f}" for y, _ in up]
        yield f'<path d="{"".join(grid)}" stroke="#d4d4d4" stroke-width="0.5"/>'
        yield from (_text(x, bottom + 14, text) for x, text in across)
        yield from (_text(-6, y + 3.5, text, "end") for y, text in up)
        yield _text(right / 2, bottom + 30, self._figure.x.title)
        yield f'<g transform="rotate(-90)">{_text(-bottom / 2, -41, self._figure.y.title)}</g>'

    def _points(self, mark: Mark) -> list[Point]:
        right, bottom = self._x.length, self._y.length
        if mark.kind == "level":
            return [(x, bottom - self._y(mark.y[0])) for x in (0, right)]
        if mark.kind == "upright":
            return [(self._x(mark.x[0]), y) for y in (0, bottom)]
        return [(self._x(x), bottom - self._y(y)) for x, y in zip(mark.x, mark.y, strict=True)]

    def _shape(self, mark: Mark) -> str:
        points = self._points(mark)
        match mark.kind:
            case "labels":
                return ""
            case "points":
                return _markers(points, mark.style)
            case "band":
                return f'<path d="{_through(points)}z" fill="{_SHADES[mark.style]}"/>'
            case "bars":
                group = 0.7 * self._x(self._x.low + self._bar_pitch)
                width = group / len(self._bars)
                shift = self._bars.index(mark) * width - group / 2
                base = self._y.length - self._y(0)
                return _boxes([(x + shift, y, width, base - y) for x, y in points], mark.style)
            case "arrows":
                heads = "".join(_arrow_head(*pair) for pair in pairwise(points))
                return _line(points, mark.style) + f'<path d="{heads}"/>'
            case _:
                return _line(points, mark.style)

    def _labels(self) -> Iterator[str]:
        """Each beside its point, on the side furthest from the frame, other points and labels."""
        marks = [mark for mark in self._figure.marks if mark.kind in ("points", "labels")]
        taken = [point for mark in marks for point in self._points(mark)]
        for mark in marks:
            for (x, y), text in zip(self._points(mark), mark.labels, strict=False):
                reach = 6 + _CHARACTER_WIDTH * len(text) / 2
                places = [(x + dx, y + dy) for dy in (-8, 8) for dx in (reach, -reach)]
                others = [point for point in taken if point != (x, y)]

                def clearance(
                    place: Point, others: list[Point] = others, reach: float = reach
                ) -> float:
                    inside = (
                        reach - 6 < place[0] < self._x.length - reach + 6
                        and 5 < place[1] < self._y.length - 5
                    )
                    return min([18.0, *(math.dist(place, other) for other in others)]) + 20 * inside

                taken.append((x, y) if mark.kind == "labels" else max(places, key=clearance))
                yield _text(taken[-1][0], taken[-1][1] + 3.5, text)

    def _legend(self, mark: Mark, y: float) -> str:
        x = self._x.length + _GAP - 4
        if mark.kind == "points":
            sample = _markers([(x + 10, y)], mark.style)
        elif mark.kind in ("bars", "band"):
            sample = _boxes([(x + 3, y - 4, 14, 8)], mark.style)
        else:
            sample = _line([(x, y), (x + 20, y)], mark.style)
        return sample + _text(x + 25, y + 3.5, mark.legend, "start")


def _fitted(axis: Axis, values: list[float], length: float) -> _Scale:
    if axis.limits and axis.limits[0] < axis.limits[1]:
        return _Scale(*axis.limits, length)
    low, high = min(values, default=0.0), max(values, default=1.0)
    margin = 0.08 * (high - low) or 1.0
    return _Scale(low if low == 0 < high else low - margin, high + margin, length)


def _through(points: list[Point]) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)


def _line(points: list[Point], stroke: str) -> str:
    return f'<path d="{_through(points)}" fill="none" {_STROKES[stroke]}/>'


def _markers(points: list[Point], marker: str) -> str:
    outline, fill = _MARKERS[marker]
    path = "".join(f"M{x:.1f} {y:.1f}{outline}" for x, y in points)
    return f'<path d="{path}" fill="{fill}" stroke="#000"/>'


def _boxes(boxes: list[tuple[float, float, float, float]], shade: str) -> str:
    path = "".join(f"M{x:.1f} {y:.1f}h{w:.1f}v{h:.1f}h{-w:.1f}z" for x, y, w, h in boxes)
    return f'<path d="{path}" fill="{_SHADES[shade]}" stroke="#000" stroke-width="0.6"/>'


def _arrow_head(start: Point, end: Point) -> str:
    angle = math.atan2(start[1] - end[1], start[0] - end[0])
    size = min(8.0, 0.6 * math.dist(start, end))
    wings = [
        (end[0] + size * math.cos(angle + turn), end[1] + size * math.sin(angle + turn))
        for turn in (-0.35, 0.35)
    ]
    return _through([end, *wings]) + "z"


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'
