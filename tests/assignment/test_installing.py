"""A folder holds the whole old set of files or the whole new one, wherever a run stops."""

import errno
import os
import shutil
from itertools import count
from pathlib import Path

import pytest

from helpers.command_line import files, manifest, names_in, refusal, run
from mlgen.assignment import transaction
from mlgen.assignment.folder import Folder, locked

IS_OPEN = PermissionError(errno.EACCES, "Access is denied")
OLD = {"m/a.csv": b"a", "m/deep/Ben.pdf": b"b", "m/gone.pdf": b"c", "m/edited.csv": b"d"}
NEW = {"m/a.csv": b"new", "m/deep/BEN.pdf": b"b", "m/history/3/a.csv": b"new", "notes/x": b"x"}


def install(contents, place="f", ledger="marked", **options):
    with locked(Path(place)) as notices:
        folder = Folder(Path(place), ledger)
        recipes = {name: folder.stage(name, content) for name, content in contents.items()}
        return notices + folder.install(recipes, **options)


def used_folder(place):
    install(OLD, place)
    Path(place, "m/edited.csv").write_text("edited")
    Path(place, "notes").mkdir()
    Path(place, "notes/x").write_text("mine")
    return files(place)


def fail_when(patch, is_refused, error):
    for call in (os.replace, os.rename, os.unlink):

        def failing(*paths, real=call, **options):
            if is_refused([Path(path).name for path in paths]):
                raise error
            return real(*paths, **options)

        patch.setattr(os, call.__name__, failing)


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_stop_at_any_step_leaves_the_old_set_or_the_new(monkeypatch, is_killed):
    new = NEW | {"replaced/1/m/edited.csv": b"edited", "replaced/1/notes/x": b"mine"}
    for step in count(1):
        place, calls = f"try{step}", count(1)
        old = used_folder(place)
        with monkeypatch.context() as patch:

            def stops(_names, step=step, calls=calls):
                return next(calls) >= step if is_killed else next(calls) == step

            fail_when(patch, stops, KeyboardInterrupt)
            try:
                install(NEW, place, tidy=True, retire=["notes"])
                break
            except KeyboardInterrupt:
                pass
        if is_killed:
            with locked(Path(place)) as notices:
                assert notices == []
        assert files(place) in (old, new), step
        if files(place) == old:
            install(NEW, place, tidy=True, retire=["notes"])
            assert files(place) == new, step
    assert step > 12
    assert files(place) == new


def test_a_file_saved_after_a_kill_survives_the_undoing(monkeypatch):
    install({"a": b"old", "b": b"old"})
    with monkeypatch.context() as patch:
        fail_when(patch, lambda names: "b" in names, KeyboardInterrupt)
        patch.setattr(transaction, "undo_unfinished", lambda _folder: [])
        with pytest.raises(KeyboardInterrupt):
            install({"a": b"new", "b": b"new"})
    Path("f/a").write_text("typed")
    with locked(Path("f")) as notices:
        assert "replaced" in notices[0]
    assert files("f") == {"a": b"old", "b": b"old", "replaced/1/a": b"typed"}


def test_ledgers_are_apart_and_a_strangers_file_is_kept():
    install({"exam.pdf": b"exam"}, ledger="built")
    Path("f/own.pdf").write_text("mine")
    assert "in the way" in install({"own.pdf": b"new"}, tidy=True)[0]
    assert install({}, tidy=True) == []
    assert files("f") == {"exam.pdf": b"exam", "replaced/1/own.pdf": b"mine"}


@pytest.mark.parametrize("tidy", [False, True])
def test_a_name_may_change_case_where_both_spellings_are_one_file(tidy):
    install({"ben.pdf": b"same"})
    if not Path("f/BEN.pdf").exists():
        Path("f/BEN.pdf").symlink_to("ben.pdf")
    assert install({"BEN.pdf": b"same"}, tidy=tidy) == []
    assert files("f") == {"BEN.pdf": b"same"}


@pytest.mark.parametrize("name", ["exam.pdf", "key.pdf", "manifest.json", "built.json"])
@pytest.mark.parametrize("flags", ["apples --redraw 1", "apples --force", "pears --update"])
def test_with_a_file_open_the_same_command_finishes_the_job(toys, monkeypatch, name, flags):
    run("exam --families apples --out e")
    before, command = files("e"), f"exam --out e --families {flags}"
    with monkeypatch.context() as patch:
        fail_when(patch, lambda names: name in names[-1:] and _is_moving(), IS_OPEN)
        assert f"{name}: it is open" in refusal(command)
    assert files("e") == before
    assert "0 rendered, 1 reused" in run(command)
    assert len(manifest("e")["superseded"]) == ("--force" not in flags)


def _is_moving():
    return any(Path("e/.mlgen").glob("transaction/journal*"))


def test_a_folder_where_a_file_should_go_changes_nothing(toys):
    run("exam --families apples --out e")
    Path("e/key.pdf").unlink()
    Path("e/key.pdf").mkdir()
    before = files("e")
    assert "key.pdf" in refusal("exam --out e --redraw 1")
    assert files("e") == before
    assert "replaced" not in names_in("e")


def test_a_stop_while_clearing_up_does_not_redraw_twice(toys, monkeypatch):
    def stop(path, real=shutil.rmtree, **options):
        if Path(path).name == "staging":
            raise KeyboardInterrupt
        real(path, **options)

    run("exam --families apples --out e")
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", stop)
        refusal("exam --out e --redraw 1")
    for redraws in (1, 2):
        run("exam --out e --redraw 1")
        assert manifest("e")["slots"][0]["redraws"] == redraws
