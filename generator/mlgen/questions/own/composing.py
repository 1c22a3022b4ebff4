"""One variant of a question file, as a finished exercise."""

from collections.abc import Sequence
from string import ascii_lowercase, ascii_uppercase

from msgspec.structs import replace

from mlgen.families.answers import as_json, step_name
from mlgen.families.variant import Variant
from mlgen.families.wording_filters import in_prose
from mlgen.languages import load_language
from mlgen.model.exercise import Blank, BlankKind, Block, Exercise, Line, Option, Part, Slip, Step
from mlgen.questions.own.answers import Result, Words
from mlgen.questions.own.choices import Choices
from mlgen.questions.own.editing import options_as_issued
from mlgen.questions.own.expression_blanks import ExpressionComposer
from mlgen.questions.own.family import QuestionFamily
from mlgen.questions.own.functions import TABLES
from mlgen.questions.own.option_order import movable
from mlgen.questions.own.parts import QuestionPart
from mlgen.questions.own.passage import Passage
from mlgen.questions.own.placeholders import filled
from mlgen.questions.own.settings import FORMAT
from mlgen.questions.own.solving import is_named_in
from mlgen.questions.own.widening import Widener
from mlgen.questions.registry import OWN
from mlgen.solver import printed_lines
from mlgen.solver.draws import Draw
from mlgen.solver.expression import Num
from mlgen.solver.givens import givens_to_json
from mlgen.solver.numbers import given_tex, round_significant
from mlgen.solver.rounding import USUAL_DIGITS
from mlgen.solver.sheet_entries import Answer, Calculation, Decision, SolvedPart
from mlgen.solver.tex import with_slashes
from mlgen.text.parsing import has_blocks, joined

_MINUTES_A_POINT = 1.5


def usual_minutes(family: QuestionFamily, points: float | None) -> int:
    question = family.question
    return question.minutes or max(round(_MINUTES_A_POINT * (points or question.points)), 1)


class QuestionComposer:
    """Options are shuffled by the stream at `path`, or else stand as in the `issued` parts."""

    def __init__(
        self,
        family: QuestionFamily,
        variant: Variant,
        path: Sequence[str | int],
        issued: Sequence[Part] = (),
    ) -> None:
        self._issued = dict(zip(ascii_lowercase, issued, strict=False))
        self._family, self._variant, self._path = family, variant, path
        self._question = family.question
        self._language = load_language(self._question.language)
        self._lookup = family.plain_values(variant.given)
        self._widener = Widener(self._question, self._lookup)
        self._expressions = ExpressionComposer(self._question, self._lookup)

    def exercise(self) -> Exercise:
        question, sheet = self._question, self._variant.sheet
        called = {name for formula in question.told.worked for name in formula.functions}
        opening = self._filled(question.statement), self._expressions.how_to_type()
        return Exercise(
            family=question.file,
            family_version=FORMAT,
            title=self._text(question.title) or self._say("question"),
            minutes=usual_minutes(self._family, None),
            precision=USUAL_DIGITS,
            given=givens_to_json(self._variant.given),
            story={},
            statement="\n\n".join(filter(None, opening)),
            formulas="",
            steps=[Step(name, as_json(value)) for name, value in sheet.values().items()],
            parts=[*map(self._part, ascii_lowercase, question.parts)],
            lesson="",
            tables=sorted(TABLES[name] for name in called & TABLES.keys()),
            language=question.language,
            format=OWN,
        )

    def _part(self, label: str, part: QuestionPart) -> Part:
        solution = self._filled(part.solution) if part.solution else ""
        prompt, story = self._filled(part.prompt), self._filled(self._question.statement)
        notes, working, slips = list[str](), list[Block](), list[Slip]()
        if isinstance(part.answers, Choices):
            blank, working = self._choice(label, part.answers, f"{story}\n{prompt}", solution)
            blanks = [blank]
            notes.append(self._say("tick_all" if part.answers.is_several else "tick_one"))
        elif part.results:
            index = [each.name for each in self._variant.sheet.questions].index(label)
            solved, bare = self._variant.sheet.questions[index], self._variant.blanks[index]
            boxes = [
                (result, answer, self._result(result, answer, blank, is_alone=not bare[1:]))
                for result, answer, blank in zip(part.results, solved.answers, bare, strict=True)
            ]
            blanks = self._widener.widened(story, prompt, boxes)
            are_rounded = [
                blank.tolerance != box[2].tolerance
                for blank, box in zip(blanks, boxes, strict=True)
            ]
            notes += self._accuracies(part.results, blanks, are_rounded)
            working = self._working(solved, part.results)
        elif answers := part.expressions:
            before = self._question.parts[: ascii_lowercase.index(label)]
            read = "\n\n".join([story, *(self._filled(each.prompt) for each in before), prompt])
            blanks = self._expressions.blanks(answers, read, self._filled)
            slips += self._expressions.slips(answers, self._filled)
            notes += self._expressions.terms_note(blanks)
            working = [Block("", self._text(each.reason)) for each in answers if each.reason]
        elif part.words:
            blanks = [*map(self._word, part.words)]
            working = [Block("", self._text(each.reason)) for each in part.words if each.reason]
        else:
            blanks = [Blank("prose", "", solution, 0, self._say("by_hand"))]
        joint = "\n\n" if has_blocks(prompt) or prompt.endswith(("$$", "\\]")) else " "
        return Part(
            label=label,
            name=label,
            prompt=joint.join(filter(None, [prompt, " ".join(dict.fromkeys(notes))])),
            points=part.points or 1,
            answer=[each.answer for each in blanks] if blanks[1:] else blanks[0].answer,
            tolerance=[each.tolerance for each in blanks] if blanks[1:] else blanks[0].tolerance,
            slips=slips,
            blanks=blanks,
            working=working,
            solution=solution,
            rubric=[replace(item, text=self._text(item.text)) for item in part.rubric],
            is_bonus=part.is_bonus,
            space_mm=part.space_mm,
            asks=part.asks,
        )

    def _choice(
        self, label: str, choices: Choices, asked: str, solution: str
    ) -> tuple[Blank, list[Block]]:
        texts = [*map(self._filled, choices.options)]
        free = movable(
            choices, asked, [solution, *(each.text for each in choices.feedback.values())]
        )
        order = Draw(*self._path, "options", label).shuffled(free)
        order += range(len(free), len(texts))
        if label in self._issued:
            order = options_as_issued(self._issued[label], texts, order, free)
        letters = dict(zip(order, ascii_uppercase, strict=False))
        options = [Option(letter, texts[place]) for place, letter in letters.items()]
        answer = "".join(sorted(letters[place] for place in choices.right))
        shown = "; ".join(
            f"({each.value}) {each.text}" for each in options if str(each.value) in answer
        )
        # The key does not list the options, so a short one is repeated.
        leads = ["" if has_blocks(text) else f" {text} —" for text in texts]
        feedback = [
            Block(
                letter, joined(f"({letter}){leads[place]}", self._filled(choices.feedback[place]))
            )
            for place, letter in letters.items()
            if place in choices.feedback
        ]
        kind: BlankKind = "letters" if choices.is_several else "choice"
        return Blank(kind, "", answer, 0, shown, options), feedback

    def _word(self, words: Words) -> Blank:
        first, *others = spellings = [*map(self._filled, words.spellings)]
        label = self._text(words.label)
        return Blank("word", label, first, 0, " / ".join(spellings), also=others)

    def _result(self, result: Result, answer: Answer, blank: Blank, is_alone: bool) -> Blank:
        label, question = self._text(result.label), self._question
        paper = "\n".join(x.text for x in (question.statement, *(p.prompt for p in question.parts)))
        is_named = bool(result.name) and (not is_alone or is_named_in(paper, result.name))
        if isinstance(answer, Decision):
            words = ("true", "false") if result.is_true_or_false else ("yes", "no")
            options = [Option(each == words[0], self._say(each)) for each in words]
            label = label or f"{result.name.replace('_', ' ').capitalize()}?" * is_named
            return replace(blank, label=label, shown=options[not answer].text, options=options)
        assert isinstance(answer, Num)
        symbol = (
            f"${answer.symbol.tex}$" if is_named and answer.symbol and answer.symbol.tex else ""
        )
        if unit := self._text(result.unit):
            label = f"{label.rstrip(': =') or symbol or self._say('answer')} ({unit}):"
        label = label or (symbol and f"{symbol[:-1]} =$")
        shown = in_prose(with_slashes(printed_lines.Operands(USUAL_DIGITS).tex(answer)))
        if result.tolerance is not None and (result.tolerance or blank.kind == "number"):
            blank = Blank("number", "", blank.answer, result.width(blank.answer), "")
        return replace(blank, label=label, shown=shown)

    def _accuracies(
        self, results: list[Result], blanks: list[Blank], are_rounded: list[bool]
    ) -> list[str]:
        """Each names its box, unless it holds for all."""
        said = [
            (blank.label, "" if is_rounded else self._accuracy(result, blank))
            for result, blank, is_rounded in zip(results, blanks, are_rounded, strict=True)
            if blank.is_numeric
        ]
        if len({text for _, text in said}) == 1:
            return [text for _, text in said if text]
        return [f"{label.replace(' =$', '$').rstrip(':?= ')}: {x}" for label, x in said if x]

    def _accuracy(self, result: Result, blank: Blank) -> str:
        """The paper allows three figures, so a narrower range must be stated."""
        # A whole number must be given in full, but with a unit it may not look like a count.
        is_exact = blank.kind == "count" and not blank.tolerance
        if (is_exact and not result.unit) or (result.tolerance is None and not is_exact):
            return ""
        usual = float(round_significant(blank.answer, USUAL_DIGITS - 1))
        if not self._question.numbers.draws and abs(usual - blank.answer) <= blank.tolerance:
            return ""
        if not result.tolerance:
            return self._say("give_exactly")
        width = in_prose(given_tex(result.tolerance)) + "%" * result.is_relative
        return self._language.say("give_within", width=width)

    def _working(self, solved: SolvedPart, results: list[Result]) -> list[Block]:
        definitions, blocks = self._question.numbers.definitions, []
        reasons = {name: each.reason for name, each in definitions.items()}
        for result, answer in zip(results, solved.answers, strict=True):
            reasons[step_name(answer)] = result.reason or reasons.get(step_name(answer), "")
        for entry in solved.working:
            reason = self._text(reasons.get(entry.name, ""))
            lines = []
            if isinstance(entry, Calculation) and isinstance(entry.expression, Num):
                is_worked = entry.expression.operation or entry.expression.symbol
                lines += [printed_lines.calculation_line(entry, USUAL_DIGITS)] if is_worked else []
            elif isinstance(entry, Decision) and entry.comparison:
                tex = printed_lines.comparison_tex(*entry.comparison, USUAL_DIGITS, True)
                lines = [Line(formula=tex)]
            blocks += [Block(entry.name, reason, lines)] if lines or reason else []
        return blocks

    def _filled(self, passage: Passage) -> str:
        return filled(passage, self._question.numbers, self._lookup, self._language)

    def _text(self, text: str) -> str:
        return self._filled(Passage(self._question.file, 1, text))

    def _say(self, phrase: str) -> str:
        return self._language.say(phrase)
