"""Taking a diagram's labels off their arrows, without leaving in doubt whose each one is."""

from typing import NamedTuple

import numpy as np

from mlgen.render.figures.drawing import Point, Shape, Text
from mlgen.render.figures.labels import (
    AMPLE,
    MARGIN,
    Points,
    centred,
    covered,
    distances,
    half_size,
    painted,
    room,
    samples,
)
from mlgen.render.figures.shapes import HALF_TEXT

# How far along its arrow a label may move, least first.
_SLIDES = np.array([0, *(sign * step for step in range(2, 22, 2) for sign in (1, -1))])
# From a label to each end of its arrow. A shorter stub could be read as a minus sign.
_LEAST_END = 18


class EdgeLabel(NamedTuple):
    """Its places among a drawing's texts and, for the arrow's shaft, among its shapes."""

    text: int
    shaft: int


def clear_edge_labels(shapes: list[Shape], texts: list[Text], labels: list[EdgeLabel]) -> None:
    """Those that lie on their arrows all go beside them. If one cannot, each gets a gap in it."""
    shafts = {each: samples(shapes[each.shaft].runs) for each in labels}
    crossed = [x for x in labels if room(texts[x.text].text, _middle(texts[x.text]), shafts[x]) < 1]
    if not crossed:
        return
    moving_texts, moving_shafts = zip(*crossed, strict=True)
    drawn = painted(each for at, each in enumerate(shapes) if at not in moving_shafts)
    written = covered(each for at, each in enumerate(texts) if at not in moving_texts)
    taken = {each: np.append(shafts[each], covered([texts[each.text]])) for each in crossed}

    def others(label: EdgeLabel) -> Points:
        return np.concatenate([drawn, written, *(taken[each] for each in taken if each != label)])

    is_all_beside = all(_beside(texts[each.text], shafts[each], others(each)) for each in crossed)
    for label in crossed:
        text, shaft = texts[label.text], shafts[label]
        moved = _beside(text, shaft, others(label)) if is_all_beside else None
        texts[label.text] = text = moved or _slid(text, shaft, others(label))
        taken[label] = np.append(shaft, covered([text]))
        if not moved:
            shapes[label.shaft] = shapes[label.shaft]._replace(runs=_with_gap(shaft, text))


def _middle(text: Text) -> Points:
    return np.array([complex(text.x, text.y - HALF_TEXT)])


def _direction(shaft: Points) -> complex:
    return complex(np.exp(1j * np.angle(shaft[-1] - shaft[0])))


def _beside(text: Text, shaft: Points, others: Points) -> Text | None:
    """Above, or to the right of an upright arrow, and much further from all else."""
    along, half = _direction(shaft), half_size(text.text)
    side = min(1j * along, -1j * along, key=lambda each: (round(each.imag, 3), -each.real))
    away = side * (half.real * abs(side.real) + half.imag * abs(side.imag) + MARGIN)
    places = _middle(text) + (np.array([[away], [-away]]) + along * _SLIDES[:7]).ravel()
    is_clear = room(text.text, places, others) >= AMPLE
    return centred(text.text, places[is_clear.argmax()]) if is_clear.any() else None


def _slid(text: Text, shaft: Points, others: Points) -> Text:
    places = _middle(text) + _direction(shaft) * _SLIDES
    ends = distances(text.text, places, shaft[[0, -1]]).min(axis=1) * MARGIN / _LEAST_END
    clear = np.minimum(room(text.text, places, others), ends)
    return centred(text.text, places[clear.clip(max=MARGIN).argmax()])


def _with_gap(shaft: Points, text: Text) -> list[list[Point]]:
    hidden = np.flatnonzero(distances(text.text, _middle(text), shaft)[0] < MARGIN)
    pieces = (shaft[: hidden[0]], shaft[hidden[-1] + 1 :]) if len(hidden) else (shaft,)
    return [
        [(end.real, end.imag) for end in each[[0, -1]].tolist()] for each in pieces if len(each)
    ]
