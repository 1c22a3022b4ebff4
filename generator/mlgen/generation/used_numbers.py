"""The numbers that a course's other assignments have of one family."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

# Stands for every student, as any of them may have sat a version of an exam.
_ANYONE = "version"


def paper_key(role: str, owner: str) -> str:
    # As in a roster, ids that differ only in case are one student.
    return f"{role}:{owner.casefold() if role == 'student' else owner}"


@dataclass
class UsedNumbers:
    """Numbers are known by the digests of their givens."""

    # Each with the name of an assignment that has it.
    givens: dict[str, str] = field(default_factory=dict)
    _seen: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def add(self, givens: str, place: str, role: str = "", owner: str = "") -> None:
        self.givens.setdefault(givens, place)
        if role in ("student", "version"):
            self._seen[paper_key(role, owner) if role == "student" else _ANYONE].add(givens)

    def seen_by(self, paper: str) -> set[str]:
        return self._seen.get(paper, set()) | self._seen.get(_ANYONE, set())

    def reuse_in(self, drawn: Mapping[str, str]) -> str:
        """Sentences on those of these givens, by paper, that are used elsewhere, if any are."""
        reused = {paper: givens for paper, givens in drawn.items() if givens in self.givens}
        if not reused:
            return ""
        places = ", ".join(sorted({self.givens[givens] for givens in reused.values()}))
        own = sum(givens in self.seen_by(paper) for paper, givens in reused.items())
        return f"On {len(reused)} of the new papers it has numbers from {places}." + (
            f" On {own} the student may have had them before." * bool(own)
        )


# Given some families, what is used of each.
FindUsed = Callable[[Collection[str]], Mapping[str, UsedNumbers]]
