"""Question files that are named on the command line, where a family's name could stand."""

from pathlib import Path
from typing import NamedTuple

from mlgen.families.bank import open_bank
from mlgen.families.derivations import Derivation
from mlgen.families.listing import as_id
from mlgen.planning.question_files import SUFFIXES, is_question_file, read_question_file
from mlgen.questions.own.family import QuestionFamily, question_family
from mlgen.support.errors import MlgenError
from mlgen.support.files import Places, as_paths


class OpenedQuestion(NamedTuple):
    family: QuestionFamily
    images: dict[str, str]


def names_a_file(typed: str) -> bool:
    """No family's name has a full stop."""
    path = Path(typed)
    return path.suffix.lower() in SUFFIXES or bool(path.suffix and path.is_file())


def question_named(typed: str, bank: Places) -> Path | Derivation | None:
    """None if it may be a family's name."""
    if names_a_file(typed):
        return Path(typed)
    return open_bank(as_paths(bank)).derivations.get(as_id(typed))


def question_paths(typed: str) -> list[Path]:
    """The file, or those of the folder. None if it may be a family's name."""
    path = Path(typed)
    if names_a_file(typed):
        return [path]
    if not path.is_dir() or (path / "family.toml").exists():
        return []
    found = sorted(filter(is_question_file, path.iterdir()))
    if not found and typed != path.name:
        raise MlgenError(f"{path} has no .md files in it. Name the folder that holds them.")
    return found


def open_question(path: Path | Derivation) -> OpenedQuestion:
    if isinstance(path, Derivation):
        return OpenedQuestion(question_family(path.id, path.text), {})
    if not path.is_file():
        raise MlgenError(f"There is no file {path}. To start one: mlgen new --question")
    if path.suffix.lower() not in SUFFIXES:
        raise MlgenError(f"{path} is not a question file. Save it as plain text, ending in .md.")
    text, images = read_question_file(path)
    return OpenedQuestion(question_family(path.as_posix(), text), images)
