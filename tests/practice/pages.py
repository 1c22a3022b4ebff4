"""Making a practice page as an instructor does, and reading what it holds."""

import json
import re
import shlex
import zlib
from base64 import b64decode

from click.testing import CliRunner

from mlgen.cli import main


def invoke(command):
    return CliRunner().invoke(main, [*shlex.split(command), "--jobs", "1"], catch_exceptions=False)


def make_page(path, options):
    result = invoke(f"practice {options} --out {shlex.quote(str(path))}")
    assert result.exit_code == 0, result.output
    return path.read_text("utf-8")


def families_in(html):
    blocks = re.findall(r'id="family-([^"]+)">([^<]+)<', html)
    return {name: json.loads(zlib.decompress(b64decode(content))) for name, content in blocks}
