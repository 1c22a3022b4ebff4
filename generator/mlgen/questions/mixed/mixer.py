"""Choosing how each slot is asked: as many worked as the rest allow, and the rest varied."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, product
from math import ceil

from mlgen.model.paper import Slot
from mlgen.questions.mixed.offers import Offer
from mlgen.questions.mixed.weighing import SlotWeights
from mlgen.solver.draws import stream_seed
from mlgen.support.errors import MlgenError

# Slots by their place on the paper.
Mix = dict[int, Slot]
Scale = Callable[[list[Slot]], list[Slot]]


class Mixer:
    """The slots in `earlier` keep their formats unless nothing else will do."""

    def __init__(self, weights: SlotWeights, seed: str, earlier: Sequence[Slot] = ()) -> None:
        self._seed, self.weights = seed, weights
        self._issued = {(slot.family, slot.occurrence): slot for slot in earlier if slot.is_mixed}

    def mixed(
        self, offers: Sequence[Offer], minutes: int | None = None, scale: Scale = list
    ) -> list[Slot]:
        """The half is kept to after `scale` has set the points, however that rounds them."""
        slots = scale(self.nearest(offers, minutes, scale))
        if self.weights.excess(*(counted := _counted(slots, offers))) > 0:
            raise self._unbalanced(counted)
        if minutes and (needed := self.weights.minutes(slots)) > minutes:
            raise MlgenError(
                f"Mixed, those exercises take {needed} minutes. Raise --minutes, or name fewer."
            )
        return slots

    def nearest(
        self, offers: Sequence[Offer], minutes: int | None = None, scale: Scale = list
    ) -> list[Slot]:
        """If none will do: the shortest that keeps to the half, or the least substitution."""

        def is_balanced(mix: Mix) -> bool:
            return self.weights.excess(*_counted(scale([*mix.values()]), offers)) <= 0

        too_long = []
        for mix in self._mixes(offers, is_balanced):
            if is_balanced(mix):
                if not minutes or self.weights.minutes(mix.values()) <= minutes:
                    return [*mix.values()]
                too_long.append([*mix.values()])
        return min(too_long, key=self.weights.minutes, default=[*mix.values()])

    def as_issued(self, offer: Offer) -> Slot | None:
        issued = self._issued.get((offer.slot.family, offer.slot.occurrence))
        return offer.like(issued) if issued and offer.slot.is_mixed else None

    def _mixes(self, offers: Sequence[Offer], is_balanced: Callable[[Mix], bool]) -> Iterator[Mix]:
        """The best first. The last has the least substitution that these slots can have."""
        places = [at for at, each in enumerate(offers) if each.slot.is_mixed]
        places.sort(key=lambda at: self._rank(offers[at].slot))
        kept = {at: way for at in places if (way := self.as_issued(offers[at]))}
        start = {at: each.worked for at, each in enumerate(offers)} | kept
        new = [at for at in places if at not in kept and offers[at].formats]
        cheapest = sorted(
            new, key=lambda at: (start[at].occurrence, self._gain(start[at], offers[at].ways))
        )
        settled = sum(start[at].format == "worked" for at in places if at not in new)
        most = min(max(ceil(len(places) / 2) - settled, 0), len(new))
        for worked, order in product(range(most, -1, -1), (new, cheapest)):
            steps = [*self._varied(offers, start, order[worked:])]
            # Further conclusions are worth their time only while working is scarce.
            if settled + worked <= ceil(len(places) / 3):
                steps += self._concluded(offers, steps[-1], order[worked:])
            if settled + worked == 1:  # some working matters more than variety
                steps.append(start | {at: self._least(offers[at].ways) for at in order[worked:]})
            yield from steps if is_balanced(steps[-1]) else ()
        yield (mix := start | {at: self._least(offers[at].ways) for at in new})
        for at in sorted(kept, key=lambda at: -self._gain(kept[at], offers[at].ways)):
            yield (mix := mix | {at: self._least(offers[at].ways)})

    def _varied(self, offers: Sequence[Offer], start: Mix, places: Sequence[int]) -> Iterator[Mix]:
        """The places get the other formats in turn, and then, one by one, less substitution."""
        mix, rest = dict(start), [slot for at, slot in start.items() if at not in places]
        uses = Counter(slot.format for slot in rest)
        repeats = Counter((slot.family, slot.format) for slot in rest)
        for at in sorted(places, key=lambda at: len(offers[at].formats)):
            mix[at] = way = min(
                offers[at].others,
                key=lambda x: (repeats[x.family, x.format], uses[x.format], self._rank(x)),
            )
            uses[way.format] += 1
            repeats[way.family, way.format] += 1
        yield mix
        for at in places:
            old, way = mix[at], self._least(offers[at].others)
            is_spare = uses[old.format] > ceil(len(places) / 5)
            if is_spare and self._gain(old, [way]) > 0 and not repeats[way.family, way.format]:
                uses.update({old.format: -1, way.format: 1})
                repeats[way.family, way.format] += 1
                yield (mix := mix | {at: way})

    def _concluded(self, offers: Sequence[Offer], mix: Mix, places: Sequence[int]) -> Iterator[Mix]:
        """First where most is substitution."""
        for at in sorted(places, key=lambda at: -self.weights.excess(mix[at])):
            yield (mix := mix | {at: offers[at].concluded(mix[at])})

    def _least(self, ways: Sequence[Slot]) -> Slot:
        return min(ways, key=self.weights.excess)

    def _gain(self, way: Slot, ways: Sequence[Slot]) -> float:
        return self.weights.excess(way) - self.weights.excess(self._least(ways))

    def _rank(self, slot: Slot) -> tuple[int, int]:
        """Drawn for each slot apart, so that the order on the paper makes no difference."""
        return slot.occurrence, stream_seed(self._seed, "mixed", slot.family, slot.format)

    def _unbalanced(self, slots: Sequence[Slot]) -> MlgenError:
        computed, total = self.weights.points(slots)
        heavy = dict.fromkeys(slot.family for slot in slots if self.weights.excess(slot) > 0)
        return MlgenError(
            f"Those exercises cannot be mixed: at best {computed:g} of their {total:g} points are "
            f"for substitution, which is over half. That comes from {', '.join(heavy)}, which can "
            "have no other format here. Add other families or --concepts, lower those points, "
            "or use 'asks' to label the parts of your own that ask for more."
        )


def _counted(slots: Sequence[Slot], offers: Sequence[Offer]) -> list[Slot]:
    return [*compress(slots, (each.is_counted for each in offers))]
