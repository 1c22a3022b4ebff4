"""A conclusion put into words: a part with four options, or one that is marked by hand."""

from collections.abc import Sequence
from functools import partial
from string import ascii_uppercase
from typing import NamedTuple

from mlgen.families.kind_files import filled_text
from mlgen.families.variant import Variant
from mlgen.families.wording import Wording
from mlgen.model.exercise import Blank, Block, Option, Part, RubricItem, Slip
from mlgen.questions.conclusion.declared import Claim, Limits, Sentence, Verdict, conclusion_of
from mlgen.questions.registry import CONCLUSION_FILE, CONCLUSIONS

# No family's part has a space in its name.
CHOSEN, WRITTEN = "chosen conclusion", "written conclusion"
_RUBRIC = {"cites": 1, "reads": 1, "goes_on": 1}


class _Worded(NamedTuple):
    """A sentence's texts, filled in."""

    aim: str
    found: str
    yes: str
    no: str
    why: str

    def form(self, holds: bool) -> str:
        return self.yes if holds else self.no


class ConclusionWording:
    """`is_other_case` if the variant is not the exercise's own, so that its result is printed."""

    def __init__(
        self, variant: Variant, wording: Wording, limits: Limits, is_other_case: bool = False
    ) -> None:
        self._listing, self._wording = variant.family.listing, wording
        self._say = partial(wording.language.sentence, "conclude")
        self._reading, self._sequel = map(
            self._worded, conclusion_of(self._listing).sentences, limits
        )
        self.true = Verdict(variant).true_claim(limits)
        self._found = f"{self._reading.found} {self._sequel.found}"
        other_case = self._say("other_case", found=self._found) * is_other_case
        self._opening = [other_case, self._reading.aim, self._sequel.aim]

    def text(self, claim: Claim) -> str:
        return f"{self._reading.form(claim.reading)} {self._sequel.form(claim.sequel)}"

    def as_choice(self, claims: Sequence[Claim]) -> Part:
        lettered = dict(zip(claims, ascii_uppercase, strict=False))
        options = [Option(at, self.text(each), slip=each.name) for each, at in lettered.items()]
        working = [
            Block(at, f"({at}) {option.text} — {self._judged(each)}")
            for (each, at), option in zip(lettered.items(), options, strict=True)
        ]
        answer, tempting = lettered[self.true], self.true._replace(sequel=not self.true.sequel)
        believed = self._say("slip", sequel=self._sequel.form(tempting.sequel))
        slip = Slip("wrong-sequel", lettered[tempting], lettered[tempting], believed)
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
        whys = self._reading.why, self._sequel.why
        sample = _joined(self._judgement(claim), self._found, self.text(self.true), *whys)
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

    def _judgement(self, claim: Claim) -> str:
        marks = ("right" if a == b else "wrong" for a, b in zip(claim, self.true, strict=True))
        return self._say("_".join(marks))

    def _judged(self, claim: Claim) -> str:
        sentences = zip((self._reading, self._sequel), claim, self.true, strict=True)
        faults = [_joined(each.found, each.why) for each, said, true in sentences if said != true]
        return _joined(f"**{self._judgement(claim)}**", *(faults or [self._found]))

    def _prompt(self, *question: str) -> str:
        return _joined(*self._opening, *question)

    def _worded(self, sentence: Sentence, limit: float | None) -> _Worded:
        more = {} if limit is None else {"limit": limit}
        texts = (getattr(sentence, name) for name in _Worded._fields)
        return _Worded(
            *(filled_text(x, self._wording, self._listing, CONCLUSION_FILE, more) for x in texts)
        )


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
