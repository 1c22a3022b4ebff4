"""Data files reach Canvas and Moodle with their papers."""

import shutil
import zipfile
from pathlib import Path

from delivery.test_moodle import SEND, worksheet
from helpers.command_line import run
from helpers.sending import build, own
from mlgen.support.locations import BUILT_IN_BANK


def test_each_student_gets_their_own_file(canvas):
    shutil.copytree(BUILT_IN_BANK / "data/data_cuped", "mine/labs/lab")
    Path("e.toml").write_text('[[exercise]]\nfamily = "lab"')
    build("e.toml --bank mine --send canvas --yes")
    worksheet()
    run(SEND)
    for student, user, participant in ((1, 11, 70), (2, 12, 71), (3, 13, 72)):
        (file,) = Path("hw/papers").glob(f"{student}_*-data/*.csv")
        assert canvas.received(user) == [own("papers", student), file.read_bytes()]
        with zipfile.ZipFile("out.zip") as archive:
            ending = f"_{participant}_assignsubmission_file_{file.name}"
            (name,) = (each for each in archive.namelist() if each.endswith(ending))
            assert archive.read(name) == file.read_bytes()
