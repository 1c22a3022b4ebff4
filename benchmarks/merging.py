"""Merging a class's keys with render/merge.py, and with pikepdf alone.

python benchmarks/merging.py [--keys 300 600]
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import pikepdf

import mlgen
from homework import FAMILIES
from mlgen.render.merge import MergeJob, merge


def with_mlgen(parts, to):
    merge(MergeJob([(path.stem, path) for path in parts], to))


def with_pikepdf(parts, to):
    with pikepdf.new() as merged:
        for path in parts:
            with pikepdf.open(path) as part:
                merged.pages.extend(part.pages)
        merged.save(to)


def measure(method, parts, to):
    start = time.process_time()
    method(parts, to)
    largest = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - start, largest / (2**20 if sys.platform == "darwin" else 2**10)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keys", type=int, nargs="+", default=[300, 600])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        mlgen.make_homework(families=FAMILIES, students=4, seed=1, out=Path(scratch, "class"))
        for count in options.keys:
            parts = list(islice(cycle(Path(scratch, "class/keys").iterdir()), count))
            for method in (with_mlgen, with_pikepdf):
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    cpu, megabytes = pool.apply(measure, (method, parts, Path(scratch, "all.pdf")))
                print(f"{count} keys {method.__name__}: {cpu:.1f} CPU s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
