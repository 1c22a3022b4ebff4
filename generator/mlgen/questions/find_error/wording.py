"""A script put into words: the exercise, with its key."""

import re
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from mlgen.families.exercise_builder import Composer
from mlgen.families.wording_filters import in_prose
from mlgen.model.acceptance import flat
from mlgen.model.exercise import Blank, Block, Exercise, Json, Option, Part, Slip
from mlgen.questions.find_error.scripts import Script
from mlgen.solver.numbers import given_tex
from mlgen.solver.printed_lines import Operands
from mlgen.solver.tex import matrix_tex, with_slashes

LINE, RESULT, NO_ERROR = "first_wrong_line", "right_result", "none"
POINTS = {LINE: 2, RESULT: 2}
_MOST_MINUTES = 8
_GAP = "\N{EM SPACE}"
_PRINTED_LINE = re.compile(rf"^\*\*[^*]+\*\*{_GAP}(\$\$.+)$", re.MULTILINE)


def minutes(worked_minutes: int) -> int:
    """Checking part of the working is quicker than doing it all."""
    return min(max(round(0.6 * worked_minutes), 1), _MOST_MINUTES)


def printed_lines(exercise: Exercise) -> list[list[str]]:
    """The TeX of each numbered line's equations, read back from the statement."""
    lines = _PRINTED_LINE.findall(exercise.statement)
    return [re.findall(r"\$\$(.+?)\$\$", line) for line in lines]


class Writer:
    def __init__(self, script: Script, composer: Composer) -> None:
        self._script, self._route = script, script.route
        self._wording, self._worked = composer.wording, composer.exercise()
        self._last_part = self._worked.parts[script.route.parts[-1]]

    def exercise(self, omitted: Collection[str]) -> Exercise:
        worked = self._worked
        paragraphs = [worked.statement, self._say("opening"), *self._tasks_and_lines(omitted)]
        return replace(
            worked,
            minutes=minutes(worked.minutes),
            precision=worked.precision_of(self._last_part),
            statement="\n\n".join(paragraphs),
            parts=[self._line_part(), self._result_part()],
            closing=[],
            tables=self._route.tables,
        )

    def _say(self, name: str, **values: object) -> str:
        return self._wording.language.sentence("find_error", name, **values)

    def _tasks_and_lines(self, omitted: Collection[str]) -> Iterator[str]:
        """A task with no lines is printed too, since later ones may rest on what it says."""
        route, script = self._route, self._script
        written = [*enumerate(route.written(script.equations, script.lines), 1)]
        unworked = []
        for index, part in enumerate(self._worked.parts[: route.parts[-1] + 1]):
            lines = [x for x in written if route.parts[script.lines[x[0] - 1].start] == index]
            if not lines:
                unworked += [part.prompt] * (part.name not in omitted)
                continue
            if unworked:
                yield self._say("other_tasks", prompts=" ".join(unworked))
                unworked = []
            yield self._say("task", prompt=part.prompt)
            for number, line in lines:
                equations = f";{_GAP}".join(f"$${tex}$$" for tex in line)
                yield f"**{self._say('line', number=number)}.**{_GAP}{equations}"

    def _line_part(self) -> Part:
        numbers, wrong = range(1, len(self._script.lines) + 1), self._script.wrong_line
        options = [Option(str(each), self._say("line", number=each)) for each in numbers]
        options.append(Option(NO_ERROR, self._say("no_error")))
        right = options[wrong - 1]
        blank = Blank("choice", "", right.value, 0, right.text, options)
        prompt, working = self._say("which_line"), [*self._verdicts()]
        return Part(
            "a", LINE, prompt, POINTS[LINE], right.value, 0, [], [blank], working, asks="reason"
        )

    def _verdicts(self) -> Iterator[Block]:
        """One for each line, named by its option, so that any wrong pick is answered."""
        script, wrong = self._script, self._script.wrong_line
        for number, line in enumerate(script.lines, 1):
            if number != wrong:
                name = "is_later" if 0 < wrong < number else "is_right"
                yield Block(str(number), self._say(name, number=number, wrong=wrong))
                continue
            pairs = [(script.equations[place], self._route.equations[place]) for place in line]
            first = next(each for each in pairs if each[0] != each[1])
            shown = [
                replace(each, remark=self._say(name))
                for each, name in zip(first, ("as_written", "as_corrected"), strict=True)
            ]
            yield Block(str(number), self._say("is_wrong", number=number, why=self._why()), shown)

    def _why(self) -> str:
        assert self._script.mistake
        cause = self._script.mistake.cause
        if isinstance(cause, str):
            return self._wording.entry("slips", cause)
        tex = Operands(self._route.digits).tex
        right, wrong = (f"${with_slashes(tex(each))}$" for each in (cause.right, cause.wrong))
        return self._say(cause.name, right=right, wrong=wrong)

    def _result_part(self) -> Part:
        route, blank, mistake = self._route, self._result_blank(), self._script.mistake
        slips = []
        if mistake:
            why = self._say("carried_on", number=self._script.wrong_line)
            slips.append(Slip("error-carried-on", mistake.result, self._shown(mistake.result), why))
        parts = self._worked.parts[: route.parts[-1] + 1]
        working = [x for part in parts for x in part.working if x.name in route.block_names]
        prompt, answer = self._say("right_result", symbol=f"${self._symbol()}$"), blank.answer
        part = Part(
            "b", RESULT, prompt, POINTS[RESULT], answer, blank.tolerance, slips, [blank], []
        )
        return replace(part, working=working, asks="compute")

    def _result_blank(self) -> Blank:
        route = self._route
        if route.targets[1:]:
            shown = self._shown(route.blank.answer)
            return replace(route.blank, label=f"${self._symbol()} =$", shown=shown)
        part, box = route.asked[route.targets[0]]
        return self._worked.parts[part].blanks[box]

    def _symbol(self) -> str:
        route = self._route
        symbols = [route.equations[route.steps.index(each)].symbol for each in route.targets]
        return "(" + r",\ ".join(symbols) + ")" if symbols[1:] else symbols[0]

    def _shown(self, value: Json) -> str:
        cells = [given_tex(each, self._route.digits) for each in flat(value)]
        if not isinstance(value, list):
            return in_prose(cells[0])
        if not isinstance(value[0], list):
            return "$(" + r",\ ".join(cells) + ")$"
        width = len(value[0])
        return f"${matrix_tex([cells[n : n + width] for n in range(0, len(cells), width)])}$"
