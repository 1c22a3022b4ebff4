import shutil

import pytest

from helpers.classroom import FAMILIES, ROSTER, Classroom, build, build_exam


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Each kind of assignment, built on first use."""
    recipes = {
        "homework": lambda to: build(to, families=FAMILIES, spares=1, name="hw"),
        "exam": lambda to: build_exam(to, name="exam"),
        "versions": lambda to: build_exam(to, ROSTER, versions=2, name="versions"),
    }
    folders = {}

    def copy(kind, to):
        if kind not in folders:
            folders[kind] = recipes[kind](tmp_path_factory.mktemp(kind) / kind).folder
        return Classroom(shutil.copytree(folders[kind], to))

    return copy


@pytest.fixture
def room(built, tmp_path):
    return built("homework", tmp_path / "hw")


@pytest.fixture
def exam(built, tmp_path):
    """One version, and no roster."""
    return built("exam", tmp_path / "exam")


@pytest.fixture
def versions(built, tmp_path):
    """Two versions, and a roster."""
    return built("versions", tmp_path / "versions")
