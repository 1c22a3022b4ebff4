"""Which families an assignment has, and in what order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from mlgen.bank.index import DIFFICULTIES, Bank, Listing
from mlgen.core.draws import Draw, stream_seed
from mlgen.errors import MlgenError

MOST_EXERCISES = 100
USUAL_MINUTES = 75


def choose_families(
    bank: Bank,
    seed: str,
    topics: Sequence[str] = (),
    families: Sequence[str] = (),
    count: int | None = None,
) -> list[Listing]:
    """The named families, then others from the topics in turn. A larger count keeps a smaller's."""
    if not topics and not families:
        raise MlgenError("Say what to ask about, with --topics or --families. See `mlgen list`.")
    if max(count or 1, len(families)) > MOST_EXERCISES or (count is not None and count < 1):
        raise MlgenError(f"A paper holds 1 to {MOST_EXERCISES} exercises. Change --count.")
    named = [bank.find(name) for name in families]
    if not topics:
        return list(islice(cycle(named), count or len(named)))
    pools = _pools(bank, seed, topics)
    chosen = list(named)
    for listing in _in_turn(pools, named):
        if count is not None:
            if len(chosen) >= count:
                break
        elif listing in chosen or _is_long_enough(chosen, listing, len(named) + len(topics)):
            break
        chosen.append(listing)

    def place(listing: Listing) -> tuple[int, int]:
        topic = next(index for index, pool in enumerate(pools) if listing in pool)
        return topic, DIFFICULTIES.index(listing.facts.difficulty)

    return named + sorted(chosen[len(named) :], key=place)


def _pools(bank: Bank, seed: str, topics: Sequence[str]) -> list[list[Listing]]:
    pools = [bank.in_topic(topic) for topic in topics]
    if any(topic.strip().lower() == "all" for topic in topics):
        homes = Draw(seed, "topics").shuffled(sorted({listing.topic for listing in bank}))
        pools = [[listing for listing in bank if listing.topic == home] for home in homes]
    # Each family has a lot of its own, so that a new family does not reshuffle the others.
    return [sorted(pool, key=lambda each: stream_seed(seed, "choose", each.id)) for pool in pools]


def _in_turn(pools: list[list[Listing]], named: list[Listing]) -> Iterator[Listing]:
    """Endless; no family comes again before every other has come."""
    uses = Counter(named)
    for pool in cycle(pools):
        least = min(uses[listing] for each in pools for listing in each)
        if listing := next((each for each in pool if uses[each] == least), None):
            uses[listing] += 1
            yield listing


def _is_long_enough(chosen: list[Listing], candidate: Listing, least: int) -> bool:
    minutes = sum(listing.facts.minutes for listing in (*chosen, candidate))
    return len(chosen) >= least and minutes > USUAL_MINUTES
