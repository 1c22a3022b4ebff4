"""Notices of numbers and answers that papers share, of too little time, and of untouched text."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from mlgen.languages import ENGLISH, fallback_notices, load_language
from mlgen.model.duration import minutes_allowed
from mlgen.model.manifest import Manifest
from mlgen.model.paper import Slot
from mlgen.questions.registry import kind_of


def repeat_notices(manifest: Manifest) -> Iterator[str]:
    papers = [paper.header.standard_fingerprints for paper in manifest.current()]
    for index, slot in _numeric_slots(manifest):
        for which, what in enumerate(("sets of numbers", "lists of answers")):
            uses = Counter(each[index][which] for each in papers)
            if len(uses) < len(papers):
                yield (
                    f"Exercise {index + 1} ({slot.family}) repeats: {len(papers)} papers share "
                    f"{len(uses)} {what}, each used at most {max(uses.values())} times."
                )


def clashes(manifest: Manifest, but: Collection[str] = ()) -> dict[int, str]:
    """By number, a sentence on each exercise that has numbers from an avoided assignment."""
    taken, found = manifest.header.avoided_givens(but), {}
    for index, slot in _numeric_slots(manifest):
        held = (paper.header.standard_fingerprints[index][0] for paper in manifest.current())
        if papers := sum((slot.family, givens) in taken for givens in held):
            found[index + 1] = (
                f"Exercise {index + 1} ({slot.family}) has numbers from an avoided assignment on "
                f"{papers} of the papers."
            )
    return found


def time_notices(manifest: Manifest) -> Iterator[str]:
    given, paper = minutes_allowed(manifest.header.design.duration), next(manifest.current(), None)
    needed = sum(each.minutes for each in paper.read().exercises) if given and paper else 0
    if needed > given:
        yield (
            f"The exercises take about {needed} minutes, and the duration is {given:g}. Allow more "
            f"time, or set fewer exercises, as --minutes {given:.0f} does with --topics."
        )


def language_notices(manifest: Manifest) -> Iterator[str]:
    one_of_each = {paper.header.language: paper for paper in manifest.current()}
    for language, paper in one_of_each.items():
        if language != ENGLISH:
            pairs = zip(paper.header.slots, paper.read().exercises, strict=True)
            yield from fallback_notices(
                (e for slot, e in pairs if not slot.has_own_words), language
            )
    usual = load_language(manifest.header.design.language)
    for number, slot in enumerate(manifest.header.slots, 1):
        name = f"Exercise {number} ({slot.family})"
        if slot.has_own_words and one_of_each.keys() - {usual.code}:
            yield f"{name} has your own words, so it is not translated for single students."
        if (slot.add or slot.has_own_words) and usual.code != ENGLISH:
            yield f"{name} has your own words as you wrote them. Write them in {usual.names[0]}."
        elif slot.add and not slot.has_own_words and one_of_each.keys() - {ENGLISH}:
            yield f"{name} has the parts of {slot.add} as you wrote them, in every language."


def format_notices(slots: Sequence[Slot], asked: str | None) -> Iterator[str]:
    own = [str(number) for number, slot in enumerate(slots, 1) if kind_of(slot).is_from_file]
    if own and asked == "choice":
        yield (
            f"Question files (exercise {', '.join(own)}) are asked as they are written, and not "
            "made into multiple choice. To offer options, list them in the file."
        )


def _numeric_slots(manifest: Manifest) -> Iterator[tuple[int, Slot]]:
    slots = enumerate(manifest.header.slots)
    drawn = next((paper.header.standard_fingerprints for paper in manifest.current()), [])
    # A question file that draws nothing has an empty fingerprint.
    return (
        (at, slot) for at, slot in slots if kind_of(slot).has_numbers and drawn and drawn[at][0]
    )
