"""How often an answer to one version is right on another. docs/exams.md has the figures."""

import time
from collections import Counter
from itertools import combinations

import msgspec

from mlgen.families.bank import open_bank
from mlgen.generation.family_jobs import FamilyJob, SlotJob, generate_exercises, unpacked
from mlgen.model.exercise import Exercise
from mlgen.model.paper import Slot
from mlgen.questions.shared_answers import boxes_of, shared

VERSIONS = [f"version:{letter}" for letter in "ABCD"]
SEEDS = 2


def drawn(bank, family, seed, are_kept_apart):
    """Papers that are not versions differ only as homework does, in their list of answers."""
    languages, slots = dict.fromkeys(VERSIONS, "en"), [SlotJob(1, Slot(family), to_draw=VERSIONS)]
    versions = VERSIONS * are_kept_apart
    job = FamilyJob((seed, "exam"), False, set(), bank, languages, "en", slots, versions=versions)
    made = generate_exercises(job).values()
    return [boxes_of(msgspec.json.decode(unpacked(each)[0], type=Exercise)) for each in made]


def main():
    bank = open_bank([])
    for listing in bank:
        drawn(bank, listing.id, "imports", False)
    for are_kept_apart in (False, True):
        boxes, same, families = Counter(), Counter(), Counter()
        start = time.process_time()
        for family, seed in ((each.id, str(seed)) for each in bank for seed in range(SEEDS)):
            versions = drawn(bank, family, seed, are_kept_apart)
            for one, other in combinations(range(len(versions)), 2):
                who = "neighbours" if other == one + 1 else "other pairs"
                found = shared(versions[one], versions[other])
                boxes[who] += len(versions[one])
                same[who] += len(found)
                families.update([family] * len(found) * (who == "neighbours"))
        each = 1000 * (time.process_time() - start) / SEEDS / len([*bank])
        print("Kept apart:" if are_kept_apart else "Drawn as homework:", f"{each:.0f} ms a family")
        for who in boxes:
            print(f"  {who} share {same[who]} of {boxes[who]} boxes")
        print(f"  neighbours share in {len(families)} families:", families.most_common(12))


if __name__ == "__main__":
    main()
