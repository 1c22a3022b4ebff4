"""A pool of concept questions typesets, and its statements' length does not give them away."""

from collections.abc import Iterator
from statistics import fmean

from mlgen.checks.typography import tex_fault
from mlgen.families.error_locations import likeliest_place
from mlgen.questions.pools import Pool

_MOST_LENGTH_RATIO = 1.25


def pool_faults(pool: Pool) -> Iterator[str]:
    texts = [text for each in pool.statements for text in (each.text, each.why)]
    texts += [text for each in pool.prompts for text in (each.text, each.answer, *each.rubric)]
    # A user's pool has been checked in reading it, and may hold code and money.
    for text in texts if pool.is_built_in else ():
        if fault := tex_fault(text):
            yield f"{likeliest_place(text, [pool.path])}: {fault}"
    if pool.statements:
        true, false = (
            fmean(len(each.text) for each in pool.statements if each.holds is side)
            for side in (True, False)
        )
        if max(true, false) > _MOST_LENGTH_RATIO * min(true, false):
            yield (
                f"{pool.path}: true statements average {true:.0f} characters and false ones "
                f"{false:.0f}, so students can guess by length"
            )
