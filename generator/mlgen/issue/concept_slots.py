"""Which pools a paper's concept questions come from, and of what kind each is."""

from collections import Counter
from collections.abc import Collection, Sequence

from mlgen.bank.index import Bank, as_id
from mlgen.concepts.pools import Pool, find_pool, pools_in
from mlgen.concepts.questions import SIZES
from mlgen.core.draws import stream_seed
from mlgen.errors import MlgenError
from mlgen.papers import Slot
from mlgen.records import ConceptKind


class ConceptSelector:
    """Takes the kinds in turn, and the pools in turn. No idea is needed twice on a paper."""

    def __init__(self, bank: Bank, seed: str, kept: Collection[str]) -> None:
        self._bank = bank
        self._seed = seed
        self._kept = kept
        self._uses: Counter[Pool | str] = Counter()
        self._statements: Counter[Pool] = Counter()
        self._prompts: Counter[Pool] = Counter()
        self._kinds: Counter[ConceptKind] = Counter()

    def take(
        self, count: int, topics: Sequence[str], pools: Sequence[str], kinds: Sequence[ConceptKind]
    ) -> list[Slot]:
        """From the pools named and those of the topics; with neither, from all."""
        offered = self._offered(topics, pools) if count else []
        slots: list[Slot] = []
        while len(slots) < count:
            fitting = [(kind, pool) for kind in kinds for pool in offered if self._fits(pool, kind)]
            if not fitting:
                raise MlgenError(
                    f"There are concept questions for only {len(slots)} of the {count} asked for "
                    f"in {', '.join([*topics, *pools]) or 'the bank'}. Ask for fewer, or add "
                    "topics; `mlgen list --concepts` shows the pools."
                )
            kind, pool = min(fitting, key=lambda each: self._wear(each[0], each[1], topics))
            self._uses.update([pool, *pool.topics])
            self._kinds[kind] += 1
            self._statements[pool] += SIZES[kind].statements
            self._prompts[pool] += kind == "short-answer"
            slots.append(Slot(pool.id, concept=kind))
        return slots

    def _offered(self, topics: Sequence[str], named: Sequence[str]) -> list[Pool]:
        found = pools_in(self._bank, topics) if topics or not named else []
        return sorted(
            {*found, *(find_pool(self._bank, name) for name in named)},
            key=lambda pool: (pool.id not in self._kept, stream_seed(self._seed, "pool", pool.id)),
        )

    def _wear(self, kind: ConceptKind, pool: Pool, topics: Sequence[str]) -> tuple[int, int, int]:
        """How often the pool, its topic and the kind have been taken."""
        wanted = {*pool.topics} & {*map(as_id, topics)} or pool.topics
        topic_uses = min((self._uses[topic] for topic in wanted), default=0)
        return self._uses[pool], topic_uses, self._kinds[kind]

    def _fits(self, pool: Pool, kind: ConceptKind) -> bool:
        if kind == "short-answer":
            return self._prompts[pool] < len(pool.prompts)
        return self._statements[pool] + SIZES[kind].statements <= len(pool.ideas)
