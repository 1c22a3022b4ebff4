"""What an edit has done to papers that were already made, and to those who hold them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from mlgen.model.exercise import Exercise, Part
from mlgen.model.manifest import Manifest, StoredPaper
from mlgen.model.paper import Slot
from mlgen.questions.registry import kind_of
from mlgen.questions.views import as_seen

_MOST_CODES = 8


@dataclass
class _Edit:
    reworded: int = 0
    points: tuple[float, float] | None = None
    # The labels of parts whose key has changed, and of those that are also printed otherwise.
    rekeyed: set[str] = field(default_factory=set)
    is_both: bool = False
    # The codes of earlier printings that marking cannot lay on the latest.
    stranded: list[str] = field(default_factory=list)


def edit_notices(earlier: Manifest, manifest: Manifest) -> Iterator[str]:
    for (number, family), edit in sorted(_edits(earlier, manifest).items()):
        name, parts = f"Exercise {number} ({family})", ", ".join(sorted(edit.rekeyed))
        if edit.reworded:
            yield f"{name} is reworded on {edit.reworded} of the papers."
        if edit.points:
            yield f"{name} is now worth {edit.points[1]:g} points, not {edit.points[0]:g}."
        if edit.rekeyed:
            yield f"{name} has a new key for {parts}."
        if edit.is_both:
            yield (
                f"Students who hold the earlier printing of exercise {number} are marked by the "
                "new key too. If it is wrong for what they were asked, undo your edit and run "
                f"--update, then edit again and add --redraw {number}."
            )
        if edit.stranded:
            more = ", ..." * (len(edit.stranded) > _MOST_CODES)
            yield (
                f"Earlier printings with other questions keep the old key for {parts}: "
                f"{', '.join(edit.stranded[:_MOST_CODES])}{more}. If you handed those out, "
                "mark that by hand."
            )


def _edits(earlier: Manifest, manifest: Manifest) -> dict[tuple[int, str], _Edit]:
    edits: defaultdict[tuple[int, str], _Edit] = defaultdict(_Edit)
    issued = {paper.header.code: paper for paper in earlier.papers}
    printings = defaultdict(list)
    for paper in manifest.superseded:
        printings[paper.header.role, paper.header.student.id].append(paper)
    for paper in manifest.current():
        own = printings[paper.header.role, paper.header.student.id]
        before = next((issued[code] for code in _codes(paper, own) if code in issued), None)
        for number, slot, old, new in _edited(before, paper) if before else ():
            edit, parts = edits[number, slot.family], {part.name: part for part in old.parts}
            is_reworded = as_seen(old, with_points=False) != as_seen(new, with_points=False)
            rekeyed = {
                f"{number}{part.label}"
                for part in new.parts
                if _key(part) != _key(parts.get(part.name, part))
            }
            edit.reworded += is_reworded
            edit.points = (old.points, new.points) if old.points != new.points else None
            edit.rekeyed |= rekeyed
            edit.is_both |= bool(rekeyed and is_reworded)
            edit.stranded += [
                each.header.code for each in own if rekeyed and _is_stranded(each, slot, paper)
            ]
    return edits


def _codes(paper: StoredPaper, printings: list[StoredPaper]) -> list[str]:
    return [each.header.code for each in (paper, *printings[-1:])]


def _edited(
    before: StoredPaper, paper: StoredPaper
) -> Iterator[tuple[int, Slot, Exercise, Exercise]]:
    places = {slot.draw: (at, slot) for at, slot in enumerate(before.header.slots)}
    for place, slot in enumerate(paper.header.slots):
        number = paper.header.order[place] if paper.header.order else place + 1
        at, earlier = places.get(slot.draw, (0, slot))
        if earlier.words != slot.words and kind_of(earlier) is kind_of(slot):
            yield number, slot, before.read().exercises[at], paper.read().exercises[place]


def _key(part: Part) -> list[object]:
    blanks = (blank for blank in part.blanks if blank.kind != "prose")
    return [(blank.answer, blank.tolerance, blank.also) for blank in blanks]


def _is_stranded(printing: StoredPaper, slot: Slot, latest: StoredPaper) -> bool:
    def questions(paper: StoredPaper) -> set[str]:
        pairs = zip(paper.header.slots, paper.answers(), strict=True)
        return {each.question_id(part.name) for each, exercise in pairs for part in exercise.parts}

    is_within = questions(latest) <= questions(printing)
    is_alike = is_within and printing.header.language == latest.header.language
    return not is_alike and any(each.draw == slot.draw for each in printing.header.slots)
