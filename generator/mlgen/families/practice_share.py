"""Each family's givens fall into two shares: one shown with its answers, and one for marks.

Only the givens decide the share, so no order of commands, seed or folder can mix the two.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from mlgen.families.family import Family
from mlgen.families.variant import MOST_MISSES, Variant, digest, draw_variants
from mlgen.solver.givens import Givens, givens_to_json, numbers_in
from mlgen.support.errors import FamilyError

# Never change these, nor _split_key: papers would get the numbers of pages already handed out.
_SALT = "practice-193"
_PRACTICE_ONE_IN = 10
# Each release's sample exam is published with its key, so its numbers go to no other seed.
SAMPLE_SEED = "42"
_SAMPLE_KEYS = {
    "2700a5a868ca6634",
    "4205d1c0d1f91598",
    "461e584ba6580574",
    "5e05d7e6829fcf30",
    "8c26848184788776",
    "9c8439e7865c2bef",
    "b8bccdb6a01505bf",
    "dd5eaf5961160263",
    "ea0f8e641bd1d68c",
    "fec1d473c2da4daf",
}


def is_for_practice(family: Family, given: Givens) -> bool:
    return is_practice_key(family, _split_key(family, given))


def is_practice_key(family: Family, key: str) -> bool:
    return family.metadata.practice != "none" and int(key, 16) % _PRACTICE_ONE_IN == 0


def graded_variants(family: Family, seed: str | int, *path: str | int) -> Iterator[Variant]:
    """The endless variants of one stream that a paper or an export may have."""

    def is_secret(variant: Variant) -> bool:
        is_published = seed != SAMPLE_SEED and _split_key(family, variant.given) in _SAMPLE_KEYS
        return not (is_published or is_for_practice(family, variant.given))

    stream = draw_variants(family, seed, *path)
    while variant := next(filter(is_secret, islice(stream, MOST_MISSES)), None):
        yield variant
    raise FamilyError(
        f"All the numbers that {family.id} draws are kept for practice pages, so a paper has none. "
        f'Widen its draws, or put practice = "none" in {family.folder / "family.toml"}.'
    )


def practice_variants(family: Family, *path: str | int) -> Iterator[Variant]:
    """The endless variants of one stream that may be shown with their answers."""
    yield from draw_variants(family, *path, wanted=partial(is_for_practice, family))
    next(draw_variants(family, *path))  # a fault in the family is the better explanation
    raise FamilyError(
        f"All the numbers that {family.id} draws are kept for papers, so a practice page has none. "
        'Widen its draws or, if they differ only in order or labels, put practice = "givens" in '
        f"{family.folder / 'family.toml'}."
    )


def _split_key(family: Family, given: Givens) -> str:
    """Blind to labels, order and the family's id, so that a disguised copy stays in its share."""
    later = family.metadata.later_givens
    numbers = sorted(numbers_in(given, later)) if family.metadata.practice == "numbers" else []
    return digest([_SALT, numbers or givens_to_json(given, later)])
