"""Grids of marks add up. The same file again takes its own place."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from mlgen.marking.stored_tables import Sender, sender_of
from mlgen.model.grid import FirstRead, Grid
from mlgen.model.submission import Batch, Received

Cell = tuple[Sender, str]


def stored_path(path: Path, folder: Path) -> str:
    path, home = path.resolve(), folder.resolve()
    return (path.relative_to(home) if path.is_relative_to(home) else path).as_posix()


def with_grid(grids: Sequence[Grid], new: Grid) -> tuple[list[Grid], list[str]]:
    """The grids with this one last, and notices."""
    old = next((each for each in grids if each.path == new.path), None)
    others = [each for each in grids if each is not old]
    taken = {each.batch.name for each in grids}
    if old is None:
        return [*others, new.named(_free_name(new.path, taken))], []
    name, before, now = old.batch.name, _cells(old), _cells(new)
    emptied = before.keys() - now.keys()
    if 2 * len(emptied) > len(before) and now.keys() - before.keys():
        earlier = _free_name(f"earlier-{Path(name).name}", taken)
        notice = (
            f"{name} seems to be another marker's file now, so the marks that it had still count. "
            f"To drop them, add --forget {earlier}."
        )
        return [*others, replace(old.named(earlier), path=earlier), new.named(name)], [notice]
    notice = f"Marks that {name} no longer has, and that no longer count: {len(emptied)}."
    return [*others, _continued(old, new).named(name)], [notice] * bool(emptied)


def _free_name(path: str, taken: set[str]) -> str:
    def names() -> Iterator[str]:
        parts = Path(path).parts
        yield from (Path(*parts[-length:]).as_posix() for length in range(1, len(parts) + 1))
        yield from (f"{number}-{parts[-1]}" for number in range(2, len(taken) + 3))

    return next(name for name in names() if name not in taken)


def _cells(grid: Grid) -> dict[Cell, Received]:
    rows = grid.batch.rows
    return {(sender_of(r.submission), column): r for r in rows for column in r.submission.filled}


def _continued(old: Grid, new: Grid) -> Grid:
    """A cell that has not been retyped goes on meaning what it meant."""
    before, older = _cells(old), dict[str, dict[str, FirstRead]]()
    for (sender, column), row in _cells(new).items():
        was = before.get((sender, column))
        is_same = was and was.submission.answers[column] == row.submission.answers[column]
        if (
            was
            and is_same
            and (first := old.first_read(was, column)) != new.first_read(row, column)
        ):
            older.setdefault(row.key, {})[column] = first
    since = {sender: row.superseded for (sender, _), row in before.items()}
    rows = [
        replace(row, superseded=since.get(sender_of(row.submission), row.superseded))
        for row in new.batch.rows
    ]
    batch = Batch(new.batch.name, rows, new.batch.is_trusted or old.batch.is_trusted)
    return replace(new, batch=batch, older=older)
