"""What each part takes from the prompts of others, and so cannot do without."""

from typing import NamedTuple


class Need(NamedTuple):
    part: str
    # Words that can follow "needs".
    thing: str
    # The parts whose prompts give it. One of them is enough.
    sources: frozenset[str]
    # How an exam file's prompt would print it, if it is a given.
    placeholder: str = ""
