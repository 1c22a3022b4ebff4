"""What each departure from stock WeasyPrint buys: a build without it, against the usual build.

python benchmarks/patches.py [--students 8] [--rounds 3]
"""

import argparse
import logging
import multiprocessing
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path
from statistics import median
from unittest.mock import patch

import weasyprint

import mlgen
from homework import FAMILIES
from mlgen.render import documents, engine
from mlgen.render.html_tree import parse_html
from mlgen.render.weasyprint import patches, renderer
from mlgen.render.weasyprint.images import BlockImage


def without_patch(name):
    del patches.PATCHES[name]


def stock_drawing():
    """A block must then act as an image does."""
    without_patch("draw_replacedbox")
    BlockImage.get_intrinsic_size = lambda *_: (1, 1, 1)
    BlockImage.draw = lambda self, stream, _width, _height, style: self.paint(stream, style, (0, 0))


def stock_fonts():
    """Without the system's libharfbuzz-subset, WeasyPrint warns, which would end the build."""
    logging.getLogger("weasyprint").setLevel(logging.ERROR)
    renderer.SubsetFonts = dict


WITHOUT = {
    "nothing": lambda: None,
    "handle_element, block_replaced_box_layout": patch.object(
        renderer, "find_blocks", lambda *_: ()
    ).start,
    "draw_replacedbox": stock_drawing,
    "make_margin_boxes": lambda: without_patch("make_margin_boxes"),
    "font subsetting": stock_fonts,
    "quick compression": patch.object(renderer, "compress_quickly", lambda _: None).start,
    "leaving out the browser's stylesheet": patch.object(
        renderer._ParsedHtml, "_ua_stylesheets", weasyprint.HTML._ua_stylesheets
    ).start,
    "lxml": patch.object(documents, "parse_html", lambda html, _: parse_html(html, False)).start,
    "pausing the garbage collector": patch.object(
        engine, "_collecting_garbage_once", nullcontext
    ).start,
}


def build(students, seed, without="nothing"):
    """CPU seconds and bytes of PDF, for drawing, printing and merging."""
    WITHOUT[without]()
    with tempfile.TemporaryDirectory() as out:
        start = time.process_time()
        mlgen.make_homework(families=FAMILIES, students=students, seed=seed, jobs=1, out=out)
        size = sum(path.stat().st_size for path in Path(out).rglob("*.pdf"))
        return time.process_time() - start, size


def forked_build(students, without):
    """Each starts from the same warm process, and none finds its pages cached by another."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(build, (students, 2, without))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=8)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    build(options.students, 1)
    rounds = [
        {name: forked_build(options.students, name) for name in WITHOUT}
        for _ in range(options.rounds)
    ]
    for name in WITHOUT:
        ratios = [each[name][0] / each["nothing"][0] for each in rounds]
        print(
            f"without {name}: {median(ratios):.2f} times the CPU time "
            f"({min(ratios):.2f} to {max(ratios):.2f}), "
            f"{rounds[0][name][1] / rounds[0]['nothing'][1]:.2f} times the size"
        )


if __name__ == "__main__":
    main()
