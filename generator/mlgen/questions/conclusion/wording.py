"""A conclusion put into words: a part with four options, or one that is marked by hand."""

from collections.abc import Iterator, Sequence
from functools import partial
from string import ascii_uppercase
from typing import NamedTuple

from mlgen.families.kind_files import Text, filled_text
from mlgen.families.variant import Variant
from mlgen.families.wording import Wording
from mlgen.families.wording_filters import Measured
from mlgen.model.exercise import Blank, Block, Option, Part, RubricItem, Slip
from mlgen.questions.conclusion.declared import Verdict, conclusion_of
from mlgen.questions.registry import CONCLUSION_FILE, CONCLUSIONS

# No family's part has a space in its name.
CHOSEN, WRITTEN = "chosen conclusion", "written conclusion"
_RUBRIC = {"cites": 1, "reads": 1, "goes_on": 1}


class Claim(NamedTuple):
    """One option: the reading for which `when` holds or does not, and one of its sequels."""

    holds: bool
    is_sound: bool

    @property
    def name(self) -> str:
        return f"{'yes' if self.holds else 'no'}-{'sound' if self.is_sound else 'unsound'}"


CLAIMS = {
    each.name: each
    for each in (Claim(holds, is_sound) for holds in (True, False) for is_sound in (True, False))
}


class ConclusionWording:
    """`is_other_case` if the variant is not the exercise's own, so that its result is printed."""

    def __init__(
        self, variant: Variant, wording: Wording, limit: float | None, is_other_case: bool = False
    ) -> None:
        self._listing, self._wording = variant.family.listing, wording
        self._conclusion = conclusion_of(self._listing)
        self._more = {} if limit is None else {"limit": Measured(limit)}
        self._say = partial(wording.language.sentence, "conclude")
        self.true = Claim(Verdict(variant).holds(limit), True)
        self._found = self._filled(self._conclusion.found)
        other_case = self._say("other_case", found=self._found) * is_other_case
        self._opening = [other_case, self._filled(self._conclusion.aim)]

    def text(self, claim: Claim) -> str:
        sequel = self._piece(claim, "sound" if claim.is_sound else "unsound")
        return f"{self._piece(claim, 'says')} {sequel}"

    def as_choice(self, claims: Sequence[Claim]) -> Part:
        lettered = dict(zip(claims, ascii_uppercase, strict=False))
        options = [Option(at, self.text(each), slip=each.name) for each, at in lettered.items()]
        working = [
            Block(at, f"({at}) {option.text} — {' '.join(self._judged(each))}")
            for (each, at), option in zip(lettered.items(), options, strict=True)
        ]
        answer, tempting = lettered[self.true], self.true._replace(is_sound=False)
        believed = self._say("slip", sequel=self._piece(tempting, "unsound"))
        slip = Slip("unsound-conclusion", lettered[tempting], lettered[tempting], believed)
        return Part(
            label="",
            name=CHOSEN,
            prompt=self._prompt(self._say("choose"), self._wording.language.say("choose_one")),
            points=CONCLUSIONS["choice"].points,
            answer=answer,
            tolerance=0,
            slips=[slip],
            blanks=[Blank("choice", "", answer, 0, answer, options)],
            working=working,
            is_added=True,
            asks="interpret",
        )

    def as_writing(self, claim: Claim) -> Part:
        """One of the four claims is quoted, so that every student answers the same point."""
        reading = "right" if claim.holds == self.true.holds else "wrong"
        judgement = self._say(f"{reading}_{'sound' if claim.is_sound else 'unsound'}")
        flaw = "" if claim.is_sound else self._piece(claim, "flaw")
        sample = " ".join(filter(None, [judgement, self._found, self.text(self.true), flaw]))
        rubric = [
            RubricItem(letter, points, self._say(name))
            for letter, (name, points) in zip(ascii_uppercase, _RUBRIC.items(), strict=False)
        ]
        shown = self._wording.language.say("by_hand")
        return Part(
            label="",
            name=WRITTEN,
            prompt=self._prompt(self._say("write", claim=self.text(claim))),
            points=CONCLUSIONS["written"].points,
            answer=sample,
            tolerance=0,
            slips=[],
            blanks=[Blank("prose", "", sample, 0, shown)],
            working=[Block(claim.name, self._say("sample"))],
            solution=sample,
            rubric=rubric,
            is_added=True,
            asks="interpret",
        )

    def _judged(self, claim: Claim) -> Iterator[str]:
        if claim.holds == self.true.holds:
            yield self._say("right" if claim.is_sound else "unsound")
        else:
            yield self._say("misread" if claim.is_sound else "misread_and_unsound")
        yield self._found if claim.is_sound else self._piece(claim, "flaw")

    def _prompt(self, *question: str) -> str:
        return " ".join(filter(None, [*self._opening, *question]))

    def _piece(self, claim: Claim, name: str) -> str:
        return self._filled(self._conclusion.texts(claim.holds)[name])

    def _filled(self, text: Text) -> str:
        return filled_text(text, self._wording, self._listing, CONCLUSION_FILE, self._more)
