"""Which families a paper has, and in what order."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import cycle

from mlgen.families.bank import Bank
from mlgen.families.listing import DIFFICULTIES, Listing
from mlgen.model.paper import Slot
from mlgen.planning.plan import MOST_EXERCISES
from mlgen.questions.registry import kind_of
from mlgen.solver.draws import stream_seed
from mlgen.support.errors import MlgenError

USUAL_MINUTES = 75

Pools = list[list[Listing]]


class Selector:
    """Takes families from topics in turn. Asking for more keeps those that fewer would give."""

    def __init__(
        self,
        bank: Bank,
        seed: str,
        difficulties: Collection[str],
        kept: Collection[str],
        style: str = "worked",
    ) -> None:
        self._bank = bank
        self._seed = seed
        self._style = style
        self._difficulties = difficulties or DIFFICULTIES
        # Families that the assignment already has come first, so that an update keeps them.
        self._kept = kept
        self._uses: Counter[Listing] = Counter()

    def named(self, families: Sequence[str]) -> list[Listing]:
        found = [self._bank.find(name) for name in families]
        self._uses.update(found)
        return found

    def pools(self, topics: Sequence[str], families: Sequence[str] = ()) -> Pools:
        pools = [self._bank.in_topic(topic) for topic in topics]
        if any(topic.lower() == "all" for topic in topics):
            homes = sorted({listing.topic for listing in self._bank}, key=self._rank)
            pools = [[each for each in self._bank if each.topic == home] for home in homes]
            pools.sort(key=lambda pool: all(each.id not in self._kept for each in pool))
        pools += [[self._bank.find(name) for name in families]]
        suitable = [[each for each in pool if self.suits(each)] for pool in pools]
        if not any(suitable):
            raise self.nothing_suits()
        return [
            sorted(pool, key=lambda each: (each.id not in self._kept, self._rank(each.id)))
            for pool in suitable
            if pool
        ]

    def suits(self, listing: Listing) -> bool:
        return listing.metadata.difficulty in self._difficulties

    def nothing_suits(self) -> MlgenError:
        wanted = " or ".join(self._difficulties)
        return MlgenError(
            f"None of those families is {wanted}. Widen --difficulty; see `mlgen list`."
        )

    def minutes(self, listings: Sequence[Listing]) -> int:
        slots = (Slot(listing.id, format=self._style) for listing in listings)
        return sum(kind_of(slot).minutes(slot, self._bank) for slot in slots)

    def count(self, pools: Pools, count: int) -> list[Listing]:
        return self._take(pools, lambda chosen, _: len(chosen) < count)

    def fill(self, pools: Pools, minutes: int) -> list[Listing]:
        """As many as fit in the time, repeating a family only once all that fit have come."""
        return self._take(
            pools, lambda chosen, listing: self.minutes([*chosen, listing]) <= minutes
        )

    def usual(self, pools: Pools, least: int, spent: int) -> list[Listing]:
        """A paper of the usual length, with at least `least` families and none twice."""

        def fits(chosen: list[Listing], listing: Listing) -> bool:
            in_time = spent + self.minutes([*chosen, listing]) <= USUAL_MINUTES
            wanted = len(chosen) < least or in_time or listing.id in self._kept
            return wanted and not self._uses[listing]

        return self._take(pools, fits)

    def _take(self, pools: Pools, fits: Callable[[list[Listing], Listing], bool]) -> list[Listing]:
        chosen: list[Listing] = []
        turns = cycle(pools)
        while len(chosen) <= MOST_EXERCISES:
            uses = {each: self._uses[each] for pool in pools for each in pool if fits(chosen, each)}
            if not uses:
                break
            least = min(uses.values())
            if listing := next((each for each in next(turns) if uses.get(each) == least), None):
                self._uses[listing] += 1
                chosen.append(listing)
        return _in_order(pools, chosen)

    def _rank(self, name: str) -> int:
        """Drawn for each name apart, so that a new family does not reshuffle the others."""
        return stream_seed(self._seed, "choose", name)


def _in_order(pools: Pools, chosen: list[Listing]) -> list[Listing]:
    """Topic by topic, and the easier first."""

    def place(listing: Listing) -> tuple[int, int]:
        topic = next(index for index, pool in enumerate(pools) if listing in pool)
        return topic, DIFFICULTIES.index(listing.metadata.difficulty)

    return sorted(chosen, key=place)
