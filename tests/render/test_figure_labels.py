import pytest

from helpers.overlaps import overlaps
from mlgen.families.bank import open_bank
from mlgen.families.family import load_family
from mlgen.families.single_exercise import seeded_exercise
from mlgen.model.exercise import Axis, Figure, PlotLayer
from mlgen.render.figures.drawing import Text
from mlgen.render.figures.plots import figure_drawing
from mlgen.render.large_print.diagrams import fitted_diagram


def draws_figures(listing):
    source = (listing.folder / "family.py").read_text("utf-8")
    return "Plot" in source or "Diagram" in source


def plot(*layers):
    return figure_drawing(Figure("", Axis("x", (0, 10)), Axis("y", (0, 10)), [*layers]))


@pytest.mark.parametrize("listing", [*filter(draws_figures, open_bank([]))], ids=lambda x: x.id)
def test_no_text_touches_a_line_a_marker_or_another_text(listing):
    for seed in "012":
        exercise = seeded_exercise(load_family(listing), seed)
        figures = [*exercise.figures, *(each.figure for each in exercise.blocks if each.figure)]
        for figure in figures:
            large = figure_drawing(figure, narrow=True)
            assert overlaps(figure_drawing(figure)) == []
            assert overlaps(large if figure.has_axes else fitted_diagram(large)) == []
        # Only the labels of points move much from paper to paper.
        if not any(layer.labels for figure in figures for layer in figure.marks):
            break


def test_the_measure_sees_a_text_on_a_line():
    drawing = plot(PlotLayer("level", [], [5], "solid"))
    drawing.texts.append(Text(100, 78, "here"))
    assert overlaps(drawing) == ["here touches a line"]


def test_a_label_finds_room_where_lines_cross_every_corner_of_its_point():
    cross = [PlotLayer("line", [3, 7], y, "solid") for y in ([1, 9], [9, 1])]
    assert overlaps(plot(*cross, PlotLayer("points", [5], [5], "ring", labels=["A"]))) == []


def test_a_label_is_nearest_to_its_own_point():
    drawing = plot(PlotLayer("points", [5, 5.4], [5, 5.6], "dot", labels=["A", "B"]))
    a, b = drawing.texts[-2:]
    assert a.x < 150 or a.y > 80
    assert b.x > 162 or b.y < 66
    assert overlaps(drawing) == []
