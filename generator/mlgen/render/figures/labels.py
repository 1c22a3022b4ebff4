"""Placing labels clear of a drawing's lines, markers and other labels."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from mlgen.render.figures.drawing import Point, Shape, Text
from mlgen.render.figures.shapes import CHARACTER_WIDTH, HALF_TEXT, box

# Points are complex numbers here, x + yi, so that many are measured at once.
Points = NDArray[np.complex128]
Floats = NDArray[np.float64]

# The white that a label wants round it, from the middle of a line.
MARGIN = 2.5
AMPLE = 3 * MARGIN
_HALF_HEIGHT = 4.0
_SPACING, _MOST_SAMPLES = 2, 1000
# The corners come first, as they are off the grid lines and look best.
_ANGLES = np.radians([45, 135, -45, -135, 90, 0, 180, -90, *np.arange(22.5, 360, 45)])
_DIRECTIONS, _REACHES = np.exp(-1j * _ANGLES), np.array([6.5, 9, 12, 16])
_IS_NO_CORNER = np.tile(np.arange(len(_ANGLES)) > 3, len(_REACHES))
# For each direction, how many half widths and half heights lie between a label's edge and middle.
_ACROSS, _DOWN = np.clip(math.sqrt(2) * np.array([_DIRECTIONS.real, _DIRECTIONS.imag]), -1, 1)


def as_points(points: Iterable[Point]) -> Points:
    return np.fromiter(chain.from_iterable(points), float).view(complex)


def samples(runs: Iterable[Sequence[Point]]) -> Points:
    """Points close together along each run, in order."""
    listed = [run for run in runs if run]
    starts = as_points(chain.from_iterable(listed))
    lengths = as_points(chain.from_iterable((*run[1:], run[-1]) for run in listed)) - starts
    counts = (np.abs(lengths) / _SPACING + 1).clip(max=_MOST_SAMPLES).astype(int)
    steps = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
    return np.asarray(starts.repeat(counts) + steps * (lengths / counts).repeat(counts))


def painted(shapes: Iterable[Shape]) -> Points:
    """Of lines and arrowheads. A label may stand on a band of grey."""
    dark = (each for each in shapes if each.pen.stroke is not None or each.pen.fill == 0)
    return samples(run for shape in dark for run in shape.runs)


def covered(texts: Iterable[Text]) -> Points:
    halves = ((each, half_size(each.text)) for each in texts)
    return samples(
        box(text.x - half.real, text.y - HALF_TEXT - half.imag, 2 * half.real, 2 * half.imag)
        for text, half in halves
    )


def half_size(text: str) -> complex:
    return complex(CHARACTER_WIDTH * len(text) / 2, _HALF_HEIGHT)


def centred(text: str, place: complex) -> Text:
    return Text(float(place.real), float(place.imag) + HALF_TEXT, text)


def distances(text: str, places: Points, points: Points) -> Floats:
    """From the label, with its middle at each of the places, to each of the points."""
    apart, half = places[:, np.newaxis] - points, half_size(text)
    across, down = np.abs(apart.real) - half.real, np.abs(apart.imag) - half.imag
    return np.asarray(np.sqrt(np.maximum(across, 0) ** 2 + np.maximum(down, 0) ** 2))


def room(text: str, places: Points, points: Points) -> Floats:
    """At each of the places, the distance to the nearest of the points, up to AMPLE."""
    middle = places.mean()
    reach = np.abs(places - middle).max() + abs(half_size(text)) + AMPLE
    near = points[np.abs(points - middle) < reach]
    return np.asarray(distances(text, places, near).min(axis=1, initial=AMPLE))


def beside_point(text: str, point: Point, markers: Points, taken: Points, frame: Point) -> Text:
    """As near as it can be while clear of what is `taken`, and never nearer to another marker."""
    own, half = complex(*point), half_size(text)
    to_middle = half.real * _ACROSS + 1j * half.imag * _DOWN
    places = (own + np.outer(_REACHES, _DIRECTIONS) + to_middle).ravel()
    to_markers, is_own = distances(text, places, markers), np.abs(markers - own) <= 1
    reach, clear = to_markers[:, is_own.argmax()], room(text, places, taken)
    is_mistakable = to_markers[:, ~is_own].min(axis=1, initial=np.inf) < reach + 1
    x, y = places.real, places.imag
    is_outside = (x < 0) | (x > frame[0]) | (y < 0) | (y > frame[1])
    merit = 10 * clear.clip(max=MARGIN) + clear.clip(max=2 * MARGIN) - reach
    merit -= 100 * is_outside + 30 * is_mistakable + _IS_NO_CORNER
    return centred(text, places[merit.round(1).argmax()])
