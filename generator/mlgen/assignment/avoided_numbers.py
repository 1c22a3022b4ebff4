"""The numbers of other assignments, which an assignment keeps out even after those are gone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from mlgen.assignment.manifest_file import read_manifest
from mlgen.generation.notices import clashes
from mlgen.model.manifest import FILE_NAME, Manifest, ManifestHeader


def with_avoided(header: ManifestHeader, named_now: Sequence[Path]) -> ManifestHeader:
    """Add the assignments named now, and what those named earlier have issued since."""
    named = [str(path.resolve()) for path in named_now]
    # One that is gone and is named again under the same name has moved.
    moved = [each for each in unread(header) if Path(each).name in {Path(n).name for n in named}]
    places = list(dict.fromkeys([each for each in header.avoid if each not in moved] + named))
    avoided = dict(header.avoided)
    for place in places:
        if place in named or not _is_gone(place):
            givens = defaultdict(set, {k: set(v) for k, v in avoided.get(place, {}).items()})
            for paper_header in read_manifest(Path(place)).paper_headers():
                for slot, (digest, _) in paper_header.contents():
                    givens[slot.family].add(digest)
            avoided[place] = {family: sorted(givens[family]) for family in sorted(givens)}
    return replace(header, avoid=places, avoided=avoided)


def unread(header: ManifestHeader) -> list[str]:
    """Assignments to avoid that went before their numbers were stored."""
    return [place for place in header.avoid if place not in header.avoided and _is_gone(place)]


def avoiding_notices(manifest: Manifest) -> Iterator[str]:
    for place in filter(_is_gone, manifest.header.avoided):
        yield f"{place} is gone. The numbers that it had are still kept out."
    for number, clash in clashes(manifest).items():
        yield f"{clash} --redraw {number} gives everyone new ones."


def _is_gone(place: str) -> bool:
    return not Path(place, FILE_NAME).exists()
