"""What a question file says, checked and ready to be drawn."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase

from mlgen.languages import ENGLISH, load_language
from mlgen.model.exercise import RubricItem
from mlgen.model.points import scaled_rubric, shared_out
from mlgen.questions.own.answers import Answers, Result, Words, read_answers
from mlgen.questions.own.choices import Choices
from mlgen.questions.own.numbers import Numbers
from mlgen.questions.own.placeholders import placeholders
from mlgen.questions.own.sections import Passage, Section, front_matter, sections
from mlgen.support.errors import MlgenError, suggestion
from mlgen.support.format_versions import refuse_newer_format

FORMAT = 1
_SETTINGS = ("format", "title", "points", "space", "minutes", "language", "repeats")
_AMOUNT = r"\d{1,4}(?:[.,]\d{1,2})?"
_POINTS = r"(?:points?|pts?|marks?)"
_MM = {"mm": 1, "cm": 10, "in": 25.4, "inch": 25.4, "inches": 25.4, "line": 8, "lines": 8}
_PAGE_MM = 220
_PAGES = {"no space": 0, "half a page": 0.5, "half page": 0.5, "a page": 1, "one page": 1}
_MOST_PAGES = 5
_WORTH_FIRST = re.compile(
    rf"[(\[]?([-+−]?{_AMOUNT}) *(?:{_POINTS}\b *[)\]:,-]?|[)\]:]) *(.+)", re.IGNORECASE
)
_WORTH_LAST = re.compile(rf"(.+?) *[(\[]([-+−]?{_AMOUNT}) *(?:{_POINTS})?[)\]]\.?", re.IGNORECASE)


@dataclass
class QuestionPart:
    prompt: Passage
    points: float | None = None
    space_mm: float | None = None
    is_bonus: bool = False
    answers: Answers | None = None
    solution: Passage | None = None
    rubric: list[RubricItem] = field(default_factory=list)

    @property
    def results(self) -> list[Result]:
        answers = self.answers if isinstance(self.answers, list) else []
        return [each for each in answers if isinstance(each, Result)]

    def shown(self) -> Iterator[Passage]:
        """What students see."""
        yield self.prompt
        if isinstance(self.answers, Choices):
            yield from self.answers.options
        else:
            yield from (replace(self.prompt, text=each.label) for each in self.answers or ())

    def in_key(self) -> Iterator[Passage]:
        yield from filter(None, [self.solution])
        yield from self.answers.feedback.values() if isinstance(self.answers, Choices) else ()
        yield from (replace(self.prompt, text=item.text) for item in self.rubric)
        for each in self.answers if isinstance(self.answers, list) else ():
            yield from each.spellings if isinstance(each, Words) else ()


@dataclass(eq=False)
class Question:
    file: str
    title: str
    statement: Passage
    numbers: Numbers
    parts: list[QuestionPart]
    minutes: int | None
    language: str
    allows_repeats: bool

    @property
    def points(self) -> float:
        return sum(part.points or 0 for part in self.parts if not part.is_bonus)

    def printed_names(self) -> list[str]:
        """Those whose values students see."""
        shown = [self.statement, *(each for part in self.parts for each in part.shown())]
        formulas = (formula for each in shown for formula in placeholders(each, self.numbers))
        return [name for formula in formulas for name in formula.names]


@lru_cache(maxsize=512)
def read_question(file: str, text: str) -> Question:
    settings, text = front_matter(file, text)
    for key, value in settings.items():
        if key not in _SETTINGS:
            hint = suggestion(key, _SETTINGS) or f" The settings are {', '.join(_SETTINGS)}."
            raise value.error(f"there is no setting '{key}'.{hint}")
    refuse_newer_format(Path(file), _whole_setting(settings, "format"), FORMAT)
    (first, *rest), numbers = sections(file, text), Numbers()
    for section in (each for each in rest if each.kind == "numbers"):
        numbers.read(section.body)
    whole = _with_remark(QuestionPart(Passage(file, first.body.line)), first.remark)
    if given := settings.get("points"):
        _with_remark(whole, replace(given, text=f"{given.text} points"))
    if given := settings.get("space"):
        _with_remark(whole, given)
    parts = _parts(whole, [each for each in rest if each.kind != "numbers"], numbers)
    if not (
        first.body.text.strip() or first.title or all(each.prompt.text.strip() for each in parts)
    ):
        raise MlgenError(f"{file} has no question in it. Write one, and save the file.")
    title = settings["title"].text if "title" in settings else first.title
    repeats = (
        settings["repeats"].text.lower() in ("yes", "true") if "repeats" in settings else False
    )
    language = load_language(settings["language"].text).code if "language" in settings else ENGLISH
    minutes = _whole_setting(settings, "minutes")
    question = Question(file, title, first.body, numbers, parts, minutes, language, repeats)
    _refuse_unprinted_numbers(question)
    return question


def _parts(whole: QuestionPart, rest: list[Section], numbers: Numbers) -> list[QuestionPart]:
    has_parts = any(each.kind == "part" for each in rest)
    parts, seen = [] if has_parts else [whole], set[str]()
    for section in rest:
        if section.kind == "part":
            lead = f"**{section.title}** " if section.title else ""
            prompt = replace(section.body, text=lead + section.body.text)
            parts.append(
                _with_remark(QuestionPart(prompt, space_mm=whole.space_mm), section.remark)
            )
            seen = set()
        elif not parts or section.kind in seen:
            raise section.remark.error(f"give each part one {section.kind}, just below that part.")
        elif section.kind == "answer":
            parts[-1].answers = read_answers(section, numbers)
        elif section.kind == "solution":
            parts[-1].solution = section.body
        else:
            parts[-1].rubric = _rubric(section.body)
        seen.add(section.kind)
    if len(parts) > len(ascii_lowercase):
        raise parts[-1].prompt.error(f"a question may have {len(ascii_lowercase)} parts.")
    for part in parts:
        _settle_points(part)
    if has_parts and whole.points:
        usual = [part for part in parts if not part.is_bonus] or parts
        shares = shared_out(whole.points, [part.points or 1 for part in usual])
        for part, share in zip(usual, shares, strict=True):
            part.points, part.rubric = share, scaled_rubric(part.rubric, share / (part.points or 1))
    return parts


def _settle_points(part: QuestionPart) -> None:
    earned = sum(item.points for item in part.rubric if item.points > 0)
    part.points = part.points or earned or 1
    if 0 < earned < part.points - 1e-9:
        raise part.prompt.error(
            f"this is worth {part.points:g} points, but its rubric gives only {earned:g}. "
            "Change one of them."
        )


def _with_remark(part: QuestionPart, remark: Passage) -> QuestionPart:
    for said in re.split(r"[,;] +|,(?!\d)", remark.text.lower().strip()) if remark.text else ():
        part.is_bonus = part.is_bonus or "bonus" in said
        said = " ".join(said.replace("bonus", "").split())
        amount = re.fullmatch(rf"({_AMOUNT}) *({_POINTS}|pages?|{'|'.join(_MM)})?", said)
        size, unit = (_amount(amount[1]), amount[2] or "points") if amount else (0, "")
        if said in _PAGES or unit.startswith("page"):
            part.space_mm = _PAGE_MM * _PAGES.get(said, size)
        elif unit in _MM:
            part.space_mm = size * _MM[unit]
        elif size:
            part.points = size
        elif said:
            raise remark.error(
                f"'{said}' is neither points nor space. Write, say, 3 points, 5 cm, 8 lines, "
                "half a page or bonus."
            )
    if (part.space_mm or 0) > _MOST_PAGES * _PAGE_MM:
        raise remark.error(f"a part may have {_MOST_PAGES} pages of space.")
    return part


def _rubric(body: Passage) -> list[RubricItem]:
    items = []
    if len(lines := body.items()) > len(ascii_uppercase):
        raise body.error(f"a rubric may have {len(ascii_uppercase)} items.")
    for letter, line in zip(ascii_uppercase, lines, strict=False):
        text = re.sub(r"^([-*+]|\d+\.) +", "", line.text)
        if found := _WORTH_FIRST.fullmatch(text):
            items.append(RubricItem(letter, _amount(found[1]), found[2]))
        elif found := _WORTH_LAST.fullmatch(text):
            items.append(RubricItem(letter, _amount(found[2]), found[1]))
        else:
            raise line.error("give each item its points, as in `- 2 points: states the base case`.")
    return items


def _amount(text: str) -> float:
    return float(text.replace(",", ".").replace("−", "-"))


def _whole_setting(settings: dict[str, Passage], key: str) -> int | None:
    if key in settings and not re.fullmatch(r"[1-9]\d{0,2}", settings[key].text):
        raise settings[key].error(f"'{key}' must be a whole number from 1 to 999.")
    return int(settings[key].text) if key in settings else None


def _refuse_unprinted_numbers(question: Question) -> None:
    """An answer that needs a number which the paper does not give cannot be found."""
    numbers, printed = question.numbers, question.printed_names()
    for passage in (each for part in question.parts for each in part.in_key()):
        placeholders(passage, numbers)
    known = {name for draw in numbers.draws if {*draw.names} & {*printed} for name in draw.names}
    for result in (each for part in question.parts for each in part.results):
        needed = numbers.behind(result.formula.names, stop=printed)
        if hidden := [name for name in numbers.drawn_names if name in needed - known]:
            raise result.formula.place.error(
                f"this answer needs '{hidden[0]}', which students are never told. "
                f"Put {{{{ {hidden[0]} }}}} in the question."
            )
