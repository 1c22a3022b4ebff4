"""Which variants a page offers: none with issued givens, and few with issued answers."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from mlgen.bank.family import Family
from mlgen.errors import MlgenError
from mlgen.issue.stock import Stocked, draw_stock
from mlgen.issue.tailoring import asked_answers
from mlgen.manifest import read_manifest
from mlgen.papers import Slot

_USE = "practice"
# Further variants to look through for answers that no paper has.
_SPARE = 200


@dataclass
class Issued:
    """Digests of what papers hold of one family. Answers depend on the parts that a slot asks."""

    givens: set[str] = field(default_factory=set)
    answers: dict[Slot, set[str]] = field(default_factory=dict)

    def has_answers_of(self, each: Stocked) -> bool:
        return any(asked_answers(each.variant, slot) in held for slot, held in self.answers.items())


def issued_in(folders: Iterable[Path]) -> defaultdict[str, Issued]:
    """By family, all that these assignments have ever issued."""
    issued: defaultdict[str, Issued] = defaultdict(Issued)
    for manifest in map(read_manifest, folders):
        for paper in (*manifest.papers, *manifest.superseded):
            cover = paper.cover
            for slot, (givens, answers) in zip(cover.slots, cover.fingerprints, strict=True):
                if slot.concept:
                    continue
                issued[slot.family].givens.add(givens)
                # A quick question has one short answer, which its absence would give away.
                if slot.format != "quick":
                    issued[slot.family].answers.setdefault(slot, set()).add(answers)
    return issued


def chosen_variants(family: Family, count: int, seed: str, issued: Issued) -> list[Stocked]:
    drawn = list(draw_stock(family, count, seed, _USE, avoid=issued.givens))
    fresh = [each for each in drawn if not issued.has_answers_of(each)]
    if len(fresh) < count:
        more = islice(
            draw_stock(family, count + _SPARE, seed, _USE, avoid=issued.givens), count, None
        )
        # Running out of givens only ends the search.
        with suppress(MlgenError):
            for each in more:
                fresh += [] if issued.has_answers_of(each) else [each]
                if len(fresh) == count:
                    break
    return [*fresh, *filter(issued.has_answers_of, drawn)][:count]
