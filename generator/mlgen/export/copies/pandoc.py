"""Finding and running pandoc."""

import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

from mlgen.support.errors import MlgenError
from mlgen.support.locations import TEMPLATES

Program = Literal["word", "latex"]
COPIES = TEMPLATES / "copies"
_OLDEST = (2, 17)
_INSTALL = """Install it, then run this again.
  Debian 12, Ubuntu 24.04 or later:  sudo apt install pandoc
  macOS:                             brew install pandoc
  Windows:                           winget install JohnMacFarlane.Pandoc
  Others:                            https://pandoc.org/installing.html
Or run `pixi run mlgen` in a clone of mlgen, which brings its own pandoc."""
# Only what the templates use. In particular, it has no raw TeX.
_MARKDOWN = "markdown_strict+fenced_divs+bracketed_spans+raw_attribute+pipe_tables"
_WRITERS = {
    "word": ["--to=docx"],
    "latex": ["--to=latex", "--columns=100", f"--template={COPIES / 'document.tex'}"],
}
_WITH_PICTURE = "![](data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAUwAOw==)"


class Converted(NamedTuple):
    content: bytes
    warnings: list[str]


class Pandoc(NamedTuple):
    command: tuple[str, ...]
    program: Program

    def convert(self, markdown: str, reference: bytes = b"") -> Converted:
        filters = [f"--lua-filter={COPIES / name}.lua" for name in ("texts", self.program)]
        with TemporaryDirectory() as folder:
            styles = Path(folder, "reference.docx")
            styles.write_bytes(reference)
            flags = [*filters, *[f"--reference-doc={styles}"] * bool(reference)]
            done = _run(*self.command, f"--from={_MARKDOWN}", *flags, text=markdown)
        said = " ".join(done.stderr.decode(errors="replace").split())
        if done.returncode:
            raise MlgenError(f"pandoc failed: {said[:300]}")
        return Converted(done.stdout, [each.strip() for each in said.split("[WARNING]") if each])


def find_pandoc(program: Program) -> Pandoc:
    if not (path := shutil.which("pandoc")):
        raise MlgenError(
            f"Editable copies need the program pandoc, which was not found. {_INSTALL}"
        )
    version = re.search(rb"(\d+)\.(\d+)", _run(path, "--version").stdout)
    if not version or tuple(map(int, version.groups())) < _OLDEST:
        oldest = ".".join(map(str, _OLDEST))
        raise MlgenError(f"Editable copies need pandoc {oldest} or later, not {path}. {_INSTALL}")
    command = (path, *_WRITERS[program], "--output=-")
    # In its sandbox, Debian's pandoc cannot read its own files for Word.
    trial = _run(*command, "--sandbox", text=_WITH_PICTURE)
    return Pandoc(command if trial.returncode or trial.stderr else (*command, "--sandbox"), program)


def _run(*command: str, text: str = "") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, input=text.encode(), capture_output=True, check=False)
