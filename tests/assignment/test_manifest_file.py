import json
from pathlib import Path

import pytest

from mlgen.assignment.manifest_file import read_manifest
from mlgen.support.errors import MlgenError

STORED = min((Path(__file__).parent.parent / "samples").rglob("manifest.json")).read_bytes()


def papers_in(folder, content):
    (folder / "manifest.json").write_bytes(content)
    return [json.loads(bytes(each.content)) for each in read_manifest(folder).papers]


@pytest.mark.parametrize(
    "content",
    [
        STORED,
        STORED.replace(b"\n", b"\r\n"),
        STORED.replace(b"\n", b""),
        STORED.replace(b',"exercises":', b',\n"exercises":', 1),
        json.dumps(json.loads(STORED), indent=1).encode(),
    ],
    ids=["as written", "Windows", "one line", "a paper on two lines", "indented"],
)
def test_papers_are_read_however_the_lines_are_broken(tmp_path, content):
    assert papers_in(tmp_path, content) == json.loads(STORED)["papers"]


def test_damage_inside_a_papers_line_is_reported(tmp_path):
    with pytest.raises(MlgenError, match="damaged"):
        papers_in(tmp_path, STORED.replace(b'"exercises":[', b'"exercises":[[', 1))
