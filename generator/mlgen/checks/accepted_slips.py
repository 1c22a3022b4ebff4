"""A student who makes a slip loses marks for it, in the part where they make it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from mlgen.families.answers import answers_of
from mlgen.families.variant import Variant, rerun
from mlgen.model.acceptance import accepts

_MOST_ACCEPTED = 0.05
# Each variant costs a run of the solver, so a slip that passes in none of the first is cleared.
_FIRST_TRIED, _MOST_TRIED = 60, 400


def accepted_slip_faults(variants: Sequence[Variant]) -> Iterator[str]:
    variants = variants[:_MOST_TRIED]
    most = _MOST_ACCEPTED * len(variants)
    for slip in {name: None for variant in variants for name in variant.sheet.slips}:
        passes, reached, tried = Counter[str](), 0, 0
        for variant in variants:
            tried += 1
            if slip in variant.sheet.slips:
                reached += 1
                passes.update(_how_it_passes(variant, slip))
            if reached >= _FIRST_TRIED and not 0 < passes.total() <= most:
                break
        if passes.total() > most:
            ways = " or ".join(way for way, _ in passes.most_common())
            yield (
                f"the slip '{slip}' {ways} in {passes.total() / tried:.0%} of variants; put "
                f'must_show = ["{slip}"] in family.toml or, if some numbers leave no room for the '
                f'mistake, write `if has_room and work.slip("{slip}")`'
            )


def _how_it_passes(variant: Variant, slip: str) -> Iterator[str]:
    """Nothing if it loses marks in the first part whose answers it changes."""
    slipped = rerun(variant.family, variant.given, slip=slip).questions
    written = {question.name: answers_of(question) for question in slipped}
    changed: list[int] = []
    for index, question in enumerate(variant.sheet.questions):
        answers, blanks = written.get(question.name, []), variant.blanks[index]
        if len(answers) != len(blanks) or not all(map(accepts, blanks, answers)):
            if changed:
                yield f"is accepted in part ({ascii_lowercase[changed[0]]})"
            return
        # A direction at another scale is no mistake.
        pairs = zip(blanks, answers, strict=True)
        if any(blank.kind != "direction" and blank.answer != each for blank, each in pairs):
            changed.append(index)
    yield "earns every point"
