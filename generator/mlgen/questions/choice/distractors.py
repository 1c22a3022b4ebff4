"""The four options of each numeric blank, chosen with the rest of the exercise in view."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

from msgspec.structs import replace

from mlgen.model.acceptance import accepts, flat, shape_of
from mlgen.model.exercise import Blank, Exercise, Json, Option, Part
from mlgen.questions.choice.option_spacing import OPTIONS, Column, OptionSpacing
from mlgen.questions.choice.option_text import printed_column, unlettered_option
from mlgen.questions.choice.scales import Scale, Setting, figures_of, scale_of, size_key
from mlgen.solver.draws import Draw
from mlgen.support.errors import FamilyError

_ATTEMPTS = 5


class Distractors:
    def __init__(self, exercise: Exercise, draw: Draw) -> None:
        self._exercise, self._draw = exercise, draw
        # In how many blanks each answer stands.
        self._uses = Counter(
            size
            for part in exercise.parts
            for blank in part.blanks
            if blank.kind != "choice"
            for size in telling_sizes(blank.answer)
        )
        # A number asked for twice keeps its distractors, or it alone would be in both lists.
        self._columns: dict[float, Column] = {}

    def options(self, part: Part, index: int) -> list[Option]:
        """Without letters, the right one first."""
        blank = part.blanks[index]
        in_fractions = "frac" in blank.shown or "/" in blank.shown
        wording = f"{part.prompt} {blank.label}".casefold()
        setting = Setting(blank.kind, self._exercise.precision_of(part), in_fractions, wording)
        slips = self._slips(part, index)
        for _ in range(_ATTEMPTS):
            for scales, columns in self._candidates(part, blank, slips, setting):
                printed = [
                    printed_column(column, scale, setting.digits)
                    for column, scale in zip(columns, scales, strict=True)
                ]
                options = [unlettered_option(c, blank.answer) for c in zip(*printed, strict=True)]
                if self._are_sound(blank, options):
                    for column in columns:
                        if len(set(column)) == OPTIONS and telling_sizes(column[0]):
                            self._columns.setdefault(size_key(column[0]), column)
                    return options
        raise FamilyError(
            f"Part ({part.label}) of {self._exercise.family} leaves no room for {OPTIONS} options "
            "that differ beyond its tolerance. Set this exercise in the worked format."
        )

    def _slips(self, part: Part, index: int) -> list[list[float]]:
        """The part's own slips before those that it inherits."""
        blank = part.blanks[index]
        slips = sorted(self._draw.shuffled(part.slips), key=lambda slip: slip.inherited)
        answers = (part.by_blank(slip.answer)[index] for slip in slips)
        return [flat(each) for each in answers if is_wrong_number(blank, each)]

    def _candidates(
        self, part: Part, blank: Blank, slips: list[list[float]], setting: Setting
    ) -> Iterator[tuple[list[Scale], list[Column]]]:
        cells, widths = flat(blank.answer), flat(blank.tolerance)
        ends = _ends(part, slips, setting) if blank.kind == "number" else []
        if blank.answer in ends:
            cells = [self._stand_in(part, blank, slips, ends, setting)]
        scales = [
            scale_of(cell, width, [slip[index] for slip in slips], setting)
            for index, (cell, width) in enumerate(zip(cells, widths, strict=True))
        ]
        if blank.kind == "direction" and len(cells) == 2:
            yield scales, self._turned(*cells)
        own = telling_sizes(blank.answer)
        taken = {size for size, uses in self._uses.items() if uses > (size in own)}
        fixed = {
            index: column
            for index, scale in enumerate(scales)
            if scale.answer in flat(blank.answer) and (column := self._earlier_column(scale))
            # Its distractors there may include a neighbouring cell, which must not be shown.
            if not (taken - own) & telling_sizes(column[1:])
        }
        spacing = OptionSpacing(self._draw, scales, slips, taken, fixed, blank.kind != "direction")
        for columns in spacing.candidates():
            if ends and not fixed:
                columns = [self._with_ends(columns[0], blank.answer, ends, slips)]
            yield scales, columns

    def _earlier_column(self, scale: Scale) -> Column | None:
        if not (column := self._columns.get(size_key(scale.answer))):
            return None
        column = column if column[0] * scale.answer > 0 else [0 - each for each in column]
        is_clear = all(abs(each - scale.answer) >= scale.least_gap for each in column[1:])
        return column if is_clear else None

    def _turned(self, x: float, y: float) -> list[Column]:
        """The direction turned and mirrored. Each has a perpendicular twin, as eigenvectors do."""
        signs = [self._draw.sign() for _ in range(OPTIONS)]
        # An axis or a diagonal is its own mirror image, so each is set against the other.
        u, v = (y, x)
        if abs(x) == abs(y):
            u, v = x, 0
        elif not x or not y:
            u, v = x + y, x + y
        columns = ([x, -y, u, v], [y, x, v, -u])
        return [[sign * cell for sign, cell in zip(signs, each, strict=True)] for each in columns]

    def _stand_in(
        self, part: Part, blank: Blank, slips: list[list[float]], ends: list[int], setting: Setting
    ) -> float:
        """What an answer of 0 or 1 might have been, for its distractors' size and digits."""
        nearby = [each.answer for each in part.blanks if each.kind == "number"] + flat(slips)
        wider = flat([each.answer for each in self._exercise.parts])
        for values in (nearby, wider):
            fitting = [
                value
                for value in values
                if type(value) in (int, float) and value not in ends
                if not setting.is_probability or 0 < value < 1
            ]
            if fitting := [value for value in fitting if abs(value) > 10 * blank.tolerance]:
                return float(self._draw.choice(fitting))
        return self._draw.integer(21, 79, 2) / 100

    def _with_ends(
        self, column: Column, answer: float, ends: list[int], slips: list[list[float]]
    ) -> Column:
        """A 0 or a 1 in place of a filler, so that being offered does not make it right."""
        keeps_first = [column[0]] in slips and size_key(column[0]) not in self._uses
        distractors = self._draw.shuffled(column if keeps_first else column[1:])
        distractors = [value for value in distractors if value not in ends]
        distractors.sort(key=lambda value: [value] not in slips)
        return [answer, *(end for end in ends if end != answer), *distractors][:OPTIONS]

    def _are_sound(self, blank: Blank, options: Sequence[Option]) -> bool:
        values = [option.number for option in options]
        if blank.kind == "direction" and not all(map(any, values)):
            return False
        others = self._uses.keys() - telling_sizes(blank.answer)
        if blank.kind != "direction" and others & telling_sizes(values[1:]):
            return False  # rounding has made a distractor into another blank's answer
        is_whole = len(values) == OPTIONS and accepts(blank, values[0])
        return is_whole and not any(
            accepts(replace(blank, answer=one, bounds=None), other, widen=2)
            for one, other in permutations(values, 2)
        )


def is_wrong_number(blank: Blank, value: Json) -> bool:
    """Whether a slip's value has the blank's shape, and is not accepted."""
    is_numeric = all(type(cell) in (int, float) for cell in flat(value))
    return is_numeric and shape_of(value) == shape_of(blank.answer) and not accepts(blank, value)


def telling_sizes(answer: Json) -> set[float]:
    """The sizes that would be known again in another part. Any part might offer a 3 or a 0.5."""
    return {
        size_key(cell)
        for cell in flat(answer)
        if figures_of(cell) > 1 and (cell != int(cell) or abs(cell) > 20)
    }


def _ends(part: Part, slips: list[list[float]], setting: Setting) -> list[int]:
    """Of 0, and 1 for a probability, those that the part or a slip shows to be in play."""
    seen = [blank.answer for blank in part.blanks if blank.kind == "number"]
    is_probability = setting.is_probability and all(0 <= each <= 1 for each in seen)
    return [end for end in ((0, 1) if is_probability else (0,)) if end in seen + flat(slips)]
