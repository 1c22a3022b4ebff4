"""Refusing a build that would hand out numbers which students may already know."""

import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager

from mlgen.assignment.file_names import folder_name
from mlgen.assignment.folder import Folder
from mlgen.assignment.history import History, is_recent
from mlgen.assignment.page_settings import default_settings
from mlgen.assignment.request import OCCASION_FIELDS, BuildRequest, plain
from mlgen.model.manifest import ManifestHeader
from mlgen.support.errors import MlgenError
from mlgen.support.files import write_atomically

# Long enough for late students and corrections, and shorter than the time to next term's sitting.
_MOST_DAYS = 60
# Without a name, an assignment is more likely last week's than one being finished.
_MOST_DAYS_UNNAMED = 1


@contextmanager
def refusing_guessable_seed(request: BuildRequest, before: ManifestHeader) -> Iterator[None]:
    """A refusal in the block is told with this one, so that a single try can mend both."""
    if request.plan.seed is not None or _looks_drawn(before.seed):
        yield
        return
    refusal = (
        f"{request.folder} was made with a typed seed, and whoever guesses that can print the "
        f"key. To go on with those papers, repeat --seed {shlex.quote(before.seed)}. To start "
        "afresh with a secret seed, add --force or choose another --name or --out."
    )
    try:
        yield
    except MlgenError as other:
        refusal += f"\nAlso: {other}"
    raise MlgenError(refusal)


def confirm_same_assignment(
    request: BuildRequest, before: ManifestHeader, history: History
) -> None:
    plan, differences = request.plan, []
    if before.design.kind != request.kind:
        differences.append(f"it was made by `mlgen {before.design.kind}`")
    if plan.name and folder_name(plan.name) != folder_name(before.name):
        differences.append(f"it is named '{before.name}'")
    if plan.seed is not None and str(plan.seed) != before.seed:
        differences.append("it has another seed")
    if differences:
        raise MlgenError(
            f"{request.folder} holds a different {before.design.kind}: {differences[0]}. "
            "Choose another --name or --out, or add --force to replace it."
        )
    if not request.update and (change := _changed_heading(request, before, history)):
        raise MlgenError(
            f"{request.folder} holds {change}. To keep its numbers under the new heading, add "
            "--update. For new numbers, choose another --name or --out, or add --force."
        )


def confirm_age(request: BuildRequest, folder: Folder, history: History) -> bool:
    """Refuse to go on with old papers by accident. Returns whether they are kept on purpose."""
    refusal = folder.note("refused-unnamed")
    if request.update or request.redraw or (request.out and is_recent(refusal)):
        return True
    is_named = request.plan.name or request.out
    if history.days <= (_MOST_DAYS if is_named else _MOST_DAYS_UNNAMED):
        return False
    if not is_named:
        write_atomically(refusal, b"")
    afresh = "" if request.plan.seed is None else ", and leave out the seed"
    raise MlgenError(
        f"{_old_papers(request, history)} For new numbers, choose another --name or --out, or "
        f"add --force{afresh}. To go on with those papers, add --update"
        + ("." if is_named else f" or --out {shlex.quote(str(request.folder))}.")
    )


def confirm_fresh_start(
    request: BuildRequest, before: ManifestHeader, header: ManifestHeader, history: History
) -> None:
    if history.days > _MOST_DAYS and header.stream == before.stream:
        raise MlgenError(
            f"{_old_papers(request, history)} The same seed would draw their numbers again. For "
            "new numbers, leave out the seed. To keep these, use --update in place of --force."
        )


def _old_papers(request: BuildRequest, history: History) -> str:
    age = f"{history.days:.0f} days ago" if history.days >= 2 else "an earlier day"
    return f"{request.folder} holds papers from {age}, which students may have seen."


def _looks_drawn(seed: str) -> bool:
    """Like mlgen's own seeds: 32 hexadecimal digits, varied, with no stretch repeated."""
    is_patterned = len(set(seed)) < 8 or re.search(r"(.{8}).*\1", seed)
    return bool(re.fullmatch("[0-9a-f]{32}", seed) and not is_patterned)


def _changed_heading(request: BuildRequest, before: ManifestHeader, history: History) -> str:
    """Filling in a heading is no change, nor is correcting a date on the first day."""
    default = default_settings(request.kind, before.request.get("format") == "quick")
    for key, word in OCCASION_FIELDS.items():
        old, new = getattr(before.design, key), getattr(request.plan, key)
        is_the_name = key == "title" and not request.plan.name
        was_set = old != getattr(default, key) or key in before.occasion or is_the_name
        if not (old and new and was_set and plain(old) != plain(new)):
            continue
        is_same_year = re.findall(r"\d{4}", old) == re.findall(r"\d{4}", new)
        if not (key in ("date", "due") and is_same_year and history.days <= _MOST_DAYS_UNNAMED):
            return f"papers with the {word} '{old}', not '{new}'"
    return ""
