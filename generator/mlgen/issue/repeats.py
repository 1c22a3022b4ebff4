"""Notices of numbers and answers that papers share."""

from collections import Counter
from collections.abc import Iterable, Iterator

from mlgen.manifest import Manifest
from mlgen.papers import Cover


def repeat_notices(manifest: Manifest) -> Iterator[str]:
    covers = [paper.cover for paper in manifest.current()]
    for index, slot in enumerate(manifest.header.slots):
        for which, what in enumerate(("sets of numbers", "lists of answers")):
            uses = Counter(cover.fingerprints[index][which] for cover in covers)
            if len(uses) < len(covers):
                yield (
                    f"Exercise {index + 1} ({slot.family}) repeats: {len(covers)} papers share "
                    f"{len(uses)} {what}, each used at most {max(uses.values())} times."
                )


def clash_notices(manifest: Manifest, avoided: Iterable[Cover]) -> Iterator[str]:
    """Papers keep their numbers, even when an assignment to avoid is named afterwards."""
    taken = {
        (slot.family, givens)
        for cover in avoided
        for slot, (givens, _) in zip(cover.slots, cover.fingerprints, strict=True)
    }
    for index, slot in enumerate(manifest.header.slots):
        held = (paper.cover.fingerprints[index][0] for paper in manifest.current())
        if clashes := sum((slot.family, givens) in taken for givens in held):
            yield (
                f"Exercise {index + 1} ({slot.family}) has numbers from an avoided assignment on "
                f"{clashes} of the papers. --redraw {index + 1} gives everyone new ones."
            )
