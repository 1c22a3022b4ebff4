"""The folder of totals, in which only files that an earlier run wrote are replaced."""

import re
from collections.abc import Mapping
from pathlib import Path

from mlgen.support.output_folder import OutputFolder

_OCCASIONAL = re.compile(r"totals\.png|[a-z]+-filled\.[a-z]+")


def write_results(path: Path, files: Mapping[str, bytes]) -> None:
    """A file that was edited since is refused, before anything is written."""
    folder = OutputFolder(path, "totals")
    folder.refuse_edited(files)
    for name, content in files.items():
        folder.write(name, content)
    # An upload that this run did not make again has totals that may be out of date. A file of
    # another name is the instructor's own copy, though its content is mlgen's.
    for each in path.iterdir():
        is_left = _OCCASIONAL.fullmatch(each.name) and each.name not in files
        if is_left and each.is_file() and folder.is_as_written(each):
            each.unlink()
