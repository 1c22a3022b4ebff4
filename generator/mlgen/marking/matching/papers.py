"""Which paper each submission answers: the one that it names, unless its answers say otherwise."""

from collections import Counter
from collections.abc import Sequence
from math import log2

import numpy as np

from mlgen.marking.answer_index import AnswerIndex
from mlgen.marking.issued_papers import IssuedPapers, owner_of
from mlgen.marking.matching.claims import Claim, MarkScripts, by_student
from mlgen.marking.matching.fit import Floats, Trial, trial_on
from mlgen.marking.matching.other_orders import doubt_stray_columns, stray_columns
from mlgen.model.manifest import StoredPaper

# All in bits: the evidence that makes a paper certain, and the odds against each kind of mix-up.
CERTAIN = 6
_TOO_CLOSE = 4
_AGAINST_ANOTHER_VERSION = 3
_AGAINST_ANOTHER_STUDENT = 9
_AGAINST_ANOTHER_EDITION = 5
_AGAINST_STRANGE_COLUMNS = 12
# A paper is likelier to turn up in the wrong row if no row of its owner's fits it.
_IF_UNANSWERED = 3


class PaperMatcher:
    def __init__(self, issued: IssuedPapers, mark: MarkScripts) -> None:
        self._issued, self._mark = issued, mark
        self._index = AnswerIndex(issued.all)
        owners = {owner_of(paper.header): place for place, paper in enumerate(issued.all)}
        self._owners = np.array([owners[owner_of(paper.header)] for paper in issued.all])
        self._owner_count = len(owners)
        # With prose and fixed questions alone, any version will do.
        keys = [[(b.answer, b.options) for _, b, _ in p.blanks()] for p in issued.versions]
        self._are_versions_alike = bool(keys) and all(each == keys[0] for each in keys)
        self._are_versions_alike &= not issued.is_shuffled
        # For a shuffled exam's rows that fit poorly, their trials on the other versions.
        self._in_other_orders: dict[Claim, list[Trial]] = {}

    def match(self, claims: Sequence[Claim]) -> None:
        """Sets each claim's trial, and its paper where it can."""
        pairs = [(claim, paper) for claim in claims for paper in self._editions_to_try(claim)]
        marked = self._mark([(paper, claim.submission.answers) for claim, paper in pairs])
        tried: dict[Claim, list[Trial]] = {claim: [] for claim in claims}
        for (claim, paper), parts in zip(pairs, marked, strict=True):
            tried[claim].append(trial_on(paper, parts, self._index))
        self._choose_editions(tried)
        self._try_other_orders(claims if self._issued.is_shuffled else ())
        answered = {owner_of(c.paper.header) for c in claims if c.paper and c.trial.fit > 0}
        odds = np.full(len(self._owners), -float(_AGAINST_ANOTHER_VERSION))
        if not self._issued.versions:
            unanswered = [owner_of(paper.header) not in answered for paper in self._issued.all]
            odds = _IF_UNANSWERED * np.array(unanswered, dtype=float) - _AGAINST_ANOTHER_STUDENT
        groups = by_student(claims)
        resent = {claim for own in groups.values() if len(own) > 1 for claim in own}
        for claim in claims:
            if claim.paper is None:
                self._find_paper(claim)
            elif claim.decision is None:
                self._check_other_papers(claim, odds, claim in resent)
            claim.answered_paper = claim.paper and self._answered_paper(claim, odds)
        for own in groups.values():
            # An answer that is sent again is to the version that the student gave before.
            papers = list({claim.paper for claim in own if claim.paper})
            for claim in own if len(papers) == 1 else ():
                claim.paper = claim.paper or (None if claim.typed_paper else papers[0])
        doubt_stray_columns(claims if self._issued.is_shuffled else (), self._issued)

    def _try_other_orders(self, claims: Sequence[Claim]) -> None:
        """One trial cannot stand for all, as each version reads the columns as other questions."""
        pairs = [
            (claim, paper)
            for claim in claims
            if not claim.paper or self._score(claim, claim.trial) < 2 * CERTAIN
            for paper in self._issued.all
            if owner_of(paper.header) != owner_of(claim.trial.paper.header)
        ]
        marked = self._mark([(paper, claim.submission.answers) for claim, paper in pairs])
        for (claim, paper), parts in zip(pairs, marked, strict=True):
            self._in_other_orders.setdefault(claim, []).append(trial_on(paper, parts, self._index))

    def _editions_to_try(self, claim: Claim) -> list[StoredPaper]:
        issued = self._issued
        claim.paper = stated_paper(claim, issued)
        any_paper = issued.as_it_was(issued.manifest.papers[0], claim.received.superseded)
        editions = issued.editions(claim.paper or any_paper)
        is_stamped = claim.submission.file and issued.by_code(claim.submission.paper) is editions[0]
        return editions[:1] if is_stamped or (claim.decision and claim.decision.paper) else editions

    def _choose_editions(self, tried: dict[Claim, list[Trial]]) -> None:
        """The first is the one expected. The other rows of the same file tip the balance."""

        def group(claim: Claim, trial: Trial) -> object:
            return id(claim.batch), self._issued.edition_key(trial.paper)

        scores = {c: np.array([self._score(c, trial) for trial in tried[c]]) for c in tried}
        votes = {
            claim: group(claim, tried[claim][own.argmax()])
            for claim, own in scores.items()
            if len(own) > 1 and np.diff(np.sort(own))[-1] >= CERTAIN
        }
        tally = Counter(votes.values())
        for claim, trials in tried.items():
            groups = [group(claim, trial) for trial in trials]
            support = np.array([tally[each] - (votes.get(claim) == each) for each in groups])
            beforehand = [1, *[2.0**-_AGAINST_ANOTHER_EDITION] * (len(trials) - 1)]
            odds = scores[claim] + np.log2(support + beforehand)
            best = claim.trial = trials[odds.argmax()]
            claim.paper = claim.paper and best.paper
            is_expected = odds.argmax() == scores[claim].argmax() == support.argmax() == 0
            if is_expected or not claim.paper:
                continue
            for other, gap in zip(trials, odds.max() - odds, strict=True):
                if gap < _TOO_CLOSE and other.total != best.total:
                    both = (self._issued.described(each.paper) for each in (best, other))
                    claim.suggested_paper = best.paper
                    claim.doubt(f"it may answer {' or '.join(both)}")

    def _score(self, claim: Claim, trial: Trial) -> float:
        strange = claim.submission.answers.keys() - self._issued.layout(trial.paper).blanks.keys()
        if self._issued.is_shuffled:  # whose table has every version's columns
            strange = {*stray_columns(claim, trial.paper, self._issued)}
        return trial.fit - _AGAINST_STRANGE_COLUMNS * bool(strange)

    def _place(self, trial: Trial) -> int:
        return self._index.place_by_code[trial.paper.header.code]

    def _elsewhere(self, trial: Trial) -> Floats:
        """The fit to each paper of another owner."""
        is_own = self._owners == self._owners[self._place(trial)]
        return np.where(is_own, -np.inf, trial.fits)

    def _rivals(self, claim: Claim, beforehand: Floats) -> tuple[Floats, Floats]:
        """The fit to each paper of another owner, and the odds that it is the one answered."""
        elsewhere = self._elsewhere(claim.trial)
        for each in self._in_other_orders.get(claim, []):
            at = self._place(each)
            elsewhere[at] = max(elsewhere[at], self._score(claim, each))
        others = max(self._owner_count - 1, 1)
        return elsewhere, elsewhere - claim.trial.fit + beforehand - log2(others)

    def _answered_paper(self, claim: Claim, beforehand: Floats) -> StoredPaper | None:
        """It holds whatever a person decides. A student may type their own work into a copy."""
        if not (claim.decision or claim.doubts):
            return None
        trial, (_, odds) = claim.trial, self._rivals(claim, beforehand)
        if odds.max() > 0:
            return self._issued.all[odds.argmax()]
        named = self._issued.by_code(claim.submission.paper) if claim.submission.file else None
        is_other = named and owner_of(named.header) != owner_of(trial.paper.header)
        return named if is_other and trial.fit < CERTAIN else None

    def _check_other_papers(self, claim: Claim, beforehand: Floats, is_resent: bool) -> None:
        """A better fit elsewhere is never certain, since the answers may have been copied."""
        issued, trial, tried = self._issued, claim.trial, self._in_other_orders.get(claim, [])
        elsewhere, odds = self._rivals(claim, beforehand)
        retyped = max(tried, key=lambda each: each.fits[self._place(trial)], default=None)
        # A second row may hold one answer alone, which is little evidence and can do much harm.
        is_stray = is_resent and claim.is_anonymous and trial.fit < 0 and not issued.versions
        if odds.max() > 0 or (is_stray and elsewhere.max() > _TOO_CLOSE):
            fitting = [issued.all[at] for at in np.flatnonzero(elsewhere == elsewhere.max())[:3]]
            other = claim.suggested_paper = fitting[0]
            claim.candidates += [p.header.student for p in fitting if p.header.role == "student"]
            described = map(issued.described, (other, trial.paper))
            claim.doubt("the answers fit {} better than {}".format(*described))
        elif retyped and retyped.fits[self._place(trial)] > max(trial.fit, 0) + CERTAIN:
            described = map(issued.described, (trial.paper, retyped.paper))
            claim.doubt("the answers to {} seem to be typed in the order of {}".format(*described))
        elif claim.typed_paper and not issued.named(claim.typed_paper) and trial.fit < CERTAIN:
            claim.doubt(f"no paper is called '{claim.typed_paper[:40]}'")

    def _find_paper(self, claim: Claim) -> None:
        """With no version or no known student, the answers may still show the paper."""
        if self._are_versions_alike and not claim.typed_paper:
            claim.paper = claim.trial.paper
            return
        scores = self._elsewhere(claim.trial)
        scores[self._place(claim.trial)] = claim.trial.fit
        for each in [claim.trial, *self._in_other_orders.get(claim, ())] * self._issued.is_shuffled:
            scores[self._place(each)] = self._score(claim, each)
        best = int(scores.argmax())
        runner_up = scores[self._owners != self._owners[best]].max(initial=0)
        if scores[best] - runner_up < CERTAIN:
            return
        paper = self._issued.all[best]
        if paper.header.role == "version":
            claim.paper, claim.is_version_inferred = paper, True
        else:
            claim.suggested_paper = paper
        [parts] = self._mark([(paper, claim.submission.answers)])
        claim.trial = trial_on(paper, parts, self._index)


def stated_paper(claim: Claim, issued: IssuedPapers) -> StoredPaper | None:
    """The paper that the row names, or else its student's own, as it was when the row came."""
    student, typed = claim.student, claim.typed_paper
    named = issued.named(typed) if typed else None
    if named and named.header.role == "student" and student and not claim.decision:
        if named.header.student.id.casefold() != student.id.casefold():
            claim.doubt(f"it names {issued.described(named)}")
            claim.suggested_paper, named = named, None
    elif not (named or student or issued.versions):
        named = issued.named(claim.typed_id)  # a spare, with its name for an id
    if named and named.header.code.casefold() in typed.casefold():
        return named
    paper = named or issued.own(student)
    return paper and issued.as_it_was(paper, claim.received.superseded)
