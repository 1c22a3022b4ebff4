"""Refusing an answer that is more likely a slip than meant, unless its heading says so."""

import re
from collections.abc import Iterator

from mlgen.questions.own.answers import Result
from mlgen.questions.own.choices import AS_WRITTEN, Choices
from mlgen.questions.own.draws import Range
from mlgen.questions.own.formulas import Formula
from mlgen.questions.own.numbers import Numbers
from mlgen.questions.own.parts import QuestionPart
from mlgen.questions.own.passage import Passage
from mlgen.questions.own.percentages import is_plainly_percent
from mlgen.questions.own.placeholders import placeholders
from mlgen.support.errors import MlgenError
from mlgen.text.spans import blanked

Doubt = tuple[Passage, str]

IF_MEANT = f"If you mean it, head it Answer ({AS_WRITTEN})"
_PERCENT_UNIT = re.compile(r"\\?%|per ?cent(?:age)?(?: points?)?", re.IGNORECASE)
_IN_PERCENT = re.compile(
    r"\(\\?%\)|\b(?:as an?|in|what) (?:per ?cent(?:age)?\b|\\?%)|^percent", re.IGNORECASE
)
_LETTERS = re.compile(r"\(?[a-h]\)?\.?(?:(?:, ?| and | )\(?[a-h]\)?)*", re.IGNORECASE)
_NEW_SENTENCE = re.compile(r"\n\s*[*_]*(?:[A-Z(]|[-–—>=]+ |because\b|since\b)")
_VERDICT = re.compile(r"\n[\s*_(>-]*(?:correct|incorrect|right|wrong)[*_]*[.,:!)]", re.IGNORECASE)


class DoubtError(MlgenError):
    """The heading Answer (as written) settles it."""


def refuse_doubtful(statement: Passage, parts: list[QuestionPart], numbers: Numbers) -> None:
    for part in (each for each in parts if not each.is_as_written):
        own = [part.prompt] if parts[1:] else [statement, part.prompt]
        story = "\n".join(each.text for each in (statement, *(x.prompt for x in parts)))
        asked = "\n".join(each.text for each in own)
        doubts = [
            *_typed_options(part, f"{statement.text}\n{part.prompt.text}"),
            *_telling_labels(part),
            *_reasons_in_options(part),
            *_shares_as_percentages(part, asked, story, numbers),
        ]
        printed = [x for each in (*own, *part.asked()) for x in placeholders(each, numbers)]
        if any(_varies(each, numbers) for each in printed):
            doubts += fixed_answers(part, numbers)
        for place, problem in doubts:
            raise DoubtError(place.placed(f"{problem}. {IF_MEANT}."))


def fixed_answers(part: QuestionPart, numbers: Numbers) -> Iterator[Doubt]:
    if numbers.combinations > 1 and not part.is_as_written:
        for formula in (each.formula for each in part.results):
            is_drawn = numbers.behind(formula.names) & {*numbers.drawn_names}
            if not is_drawn and formula.name not in ("true", "false"):
                problem = f"the answer {formula.text[:40]} uses none of the drawn numbers"
                yield formula.place, f"{problem}, so every paper has it. Write its formula"


def _varies(formula: Formula, numbers: Numbers) -> bool:
    behind = numbers.behind(formula.names)
    return any(
        name in behind
        and kind is not str
        and (draw.size if isinstance(draw, Range) else len({row[at] for row in draw.rows})) > 1
        for draw in numbers.draws
        for at, (name, kind) in enumerate(zip(draw.names, draw.types, strict=True))
    )


def _typed_options(part: QuestionPart, text: str) -> Iterator[Doubt]:
    typed = re.findall(r"(?<!\S)\**\(?([a-hA-H])[.)]\** +\S", blanked(text, "code", "maths"))
    # Several boxes match things to letters, which ticks cannot do.
    for first in (each.spellings[0] for each in part.words if not part.words[1:]):
        if "ab" in "".join(typed).lower() and _LETTERS.fullmatch(first.text):
            yield (
                first,
                (
                    "the options are typed in the question. Move them under Answer, one to a line, "
                    "as `- [x] the right one` and `- [ ] a wrong one`"
                ),
            )


def _telling_labels(part: QuestionPart) -> Iterator[Doubt]:
    boxes = [(x.label, each, each.text) for x in part.words for each in x.spellings]
    boxes += [(x.label, x.formula.place, _as_typed(x)) for x in part.results]
    for label, place, answer in boxes:
        said, answer = label.lower().strip("*_$:?= "), answer.lower()
        has_it = re.search(rf"(?<![\w.]){re.escape(answer)}(?!\w|\.\d)", said)
        is_question = re.search(r"\bor\b|[/,?]", label)
        if answer and (said == answer or (has_it and answer[2:] and not is_question)):
            problem = f"students would see the label '{label[:40]}', which gives the answer"
            yield place, f"{problem}. Remove it, or reword it"


def _as_typed(result: Result) -> str:
    if (name := result.formula.name) in ("true", "false"):
        return name if result.is_true_or_false else {"true": "yes", "false": "no"}[name]
    return result.formula.text if result.formula.is_literal else ""


def _reasons_in_options(part: QuestionPart) -> Iterator[Doubt]:
    if not isinstance(choices := part.answers, Choices):
        return
    texts = [blanked(each.text, "code", "maths") for each in choices.options]
    longer = [place for place, text in enumerate(texts) if "\n" in text]
    wrong = [place for place in range(len(texts)) if place not in choices.right]
    stands_out = (wrong and {*longer} <= {*choices.right}) or (longer == wrong and wrong[1:])
    for option, text in zip(choices.options, texts, strict=True):
        if found := _VERDICT.search(text) or (stands_out and _NEW_SENTENCE.search(text)):
            yield (
                option.at(found.end()),
                (
                    "students would see this line, which tells the right option. Start it with "
                    "`Feedback:`"
                ),
            )


def _shares_as_percentages(
    part: QuestionPart, asked: str, story: str, numbers: Numbers
) -> Iterator[Doubt]:
    for result in part.results:
        formula, words = result.formula, [result.label, "" if part.results[1:] else asked]
        is_percent = _PERCENT_UNIT.fullmatch(result.unit) or (
            not result.unit and any(map(_IN_PERCENT.search, words))
        )
        if is_percent and not is_plainly_percent(formula, story, numbers):
            yield (
                formula.place,
                (
                    f"the answer is in %, but {formula.text[:40]} may be a share, such as 0.4. "
                    f"If it is, write 100 * ({formula.text[:40]})"
                ),
            )
