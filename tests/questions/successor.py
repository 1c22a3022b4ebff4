"""A whole kind of question, which mlgen does not ship. Run as a script, this is mlgen with it."""

import sys

from mlgen.model.exercise import Blank, Block, Exercise, Line, Part, Slip
from mlgen.questions.kind import Drawn, QuestionKind
from mlgen.questions.registry import FORMATS


class Successor(QuestionKind):
    instruction = "answer_concepts"

    def points(self, slot, bank):
        return 2

    def minutes(self, slot, bank):
        return 30

    def draw(self, slot, bank, destinations, taken):
        for n, _ in enumerate(destinations, 700):
            blank = Blank("count", "Next", n + 1, 0, str(n + 1))
            slips = [Slip("back", n - 1, str(n - 1), "counted backwards.")]
            working = [Block("add", "", [Line(remark="Add one.")])]
            part = Part("a", "next", f"What follows {n}?", 2, n + 1, 0, slips, [blank], working)
            exercise = Exercise(slot.family, 1, "Counting", 30, 4, {}, {}, "", "", [], [part], "")
            yield Drawn(exercise, (str(n), str(n + 1)))

    def key_slips(self, part):
        return []


if __name__ == "__main__":
    FORMATS["successor"] = "successor:Successor"
    # `import mlgen` has read the formats already. A shipped kind would have been among them.
    for name in list(sys.modules):
        if name.startswith(("mlgen.planning", "mlgen.assignment", "mlgen.api")):
            del sys.modules[name]
    from mlgen.cli import main

    main()
