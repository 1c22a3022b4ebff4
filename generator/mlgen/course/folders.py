"""Which of the paths that were named are assignments, each to be counted once."""

from collections.abc import Sequence
from pathlib import Path

from mlgen.assignment.make_ups import sitting_of
from mlgen.assignment.manifest_file import SPARE_COPY
from mlgen.course.course_file import MOST_ASSIGNMENTS, is_pattern, named_paths
from mlgen.marking import record
from mlgen.model.manifest import FILE_NAME
from mlgen.support.errors import MlgenError, shell_word, suggestion

# With any of these, a folder that lacks its manifest is a damaged assignment.
_TRACES = (FILE_NAME, SPARE_COPY, record.FILE_NAME, f"{record.RESULTS}/gradebook.csv")


def assignment_folders(
    groups: Sequence[Sequence[str]], base: Path
) -> tuple[list[list[Path]], list[str]]:
    """The folders of each group of paths and patterns, and notices of what was passed over."""
    notices: list[str] = []
    named = [[path for each in group for path in _paths(each, base, notices)] for group in groups]
    everything = {path.resolve() for group in named for path in group}
    if len(everything) > 5 * MOST_ASSIGNMENTS:
        raise _too_many()
    found: list[list[Path]] = [[] for _ in groups]
    homes: dict[Path, list[Path]] = {}
    for folders, group in zip(found, named, strict=True):
        for path in group:
            if why := _why_passed_over(path, everything):
                notices.append(f"Passed over {path}, {why}.")
            elif (home := homes.get(path.resolve())) is None:
                homes[path.resolve()] = folders
                folders.append(path)
            elif home is folders:
                notices.append(f"{path} is named twice, and counts once.")
            else:
                raise MlgenError(f"{path} is in two categories. Take it out of one.")
    if len(homes) > MOST_ASSIGNMENTS:
        raise _too_many()
    return found, notices


def _paths(entry: str, base: Path, notices: list[str]) -> list[Path]:
    if (path := base / entry).exists():
        return [path.parent if path.name == FILE_NAME else path]
    if not is_pattern(entry):
        hint = suggestion(path.name, (each.name for each in path.parent.glob("*/")))
        raise MlgenError(
            f"There is no {path}.{hint} If it is still to be made, put * after its name."
        )
    found = named_paths(entry, base)
    notices += [f"Nothing is called {path} yet."] * (not found)
    return found


def _why_passed_over(path: Path, everything: set[Path]) -> str:
    """Whatever may hold marks that would then be lost is refused."""
    if not path.is_dir():
        return "which is a file"
    owner = path.resolve().parent
    if sitting_of(path.resolve().name) and (owner / FILE_NAME).exists():
        if owner not in everything:
            raise MlgenError(f"{path} is a make-up. Name {owner}, which has its marks too.")
        return f"a make-up whose marks count as those of {owner.name}"
    if any((path / each).exists() for each in _TRACES):
        return ""
    inside = [each.parent for each in path.glob(f"*/{FILE_NAME}")]
    if any(each.resolve() not in everything for each in inside):
        raise MlgenError(
            f"{path} is not an assignment, but holds some. Name those that count, such as "
            f"{shell_word(min(inside))}, or all of them with {path / '*'}."
        )
    return "which is not an assignment"


def _too_many() -> MlgenError:
    return MlgenError(f"Over {MOST_ASSIGNMENTS} assignments are named. Name one course's.")
