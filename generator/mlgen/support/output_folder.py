"""A folder of files that people will edit. Only a file that is still as written is replaced."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from mlgen.support.format_versions import refuse_newer_format
from mlgen.support.outputs import Output, OutputKind

RECORD = ".mlgen-written"
_FORMAT = 1


class OutputFolder:
    """Its record has a line with the format, and then the digest of each file ever written."""

    def __init__(self, path: Path, noun: str = "an unedited copy") -> None:
        self.path, self._record = path, path / RECORD
        lines = self._record.read_text("ascii", "replace").split() if self._record.is_file() else []
        if lines and lines[0].isdigit():
            refuse_newer_format(self._record, int(lines[0]), _FORMAT)
        self._digests = set(lines)
        self._kind = OutputKind(noun, self.is_as_written)

    def is_as_written(self, file: Path) -> bool:
        return sha256(file.read_bytes()).hexdigest() in self._digests

    def refuse_edited(self, names: Iterable[str]) -> None:
        for name in names:
            Output(self.path / name, self._kind)

    def write(self, name: str, content: bytes) -> None:
        output, digest = Output(self.path / name, self._kind), sha256(content).hexdigest()
        if digest not in self._digests:  # first, so that an interrupted run knows all its files
            self.path.mkdir(parents=True, exist_ok=True)
            with self._record.open("a", encoding="ascii") as record:
                record.write(f"{_FORMAT}\n" * (not self._digests) + f"{digest}\n")
            self._digests.add(digest)
        output.write(content)
