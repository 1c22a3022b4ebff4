"""Which numbers the paper gives, and which a student must work out from them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from mlgen.expressions.tree import names_in
from mlgen.questions.own.answers import Result
from mlgen.questions.own.draws import Rows
from mlgen.questions.own.formulas import Formula
from mlgen.questions.own.numbers import Numbers
from mlgen.questions.own.parts import QuestionPart
from mlgen.questions.own.passage import Passage
from mlgen.questions.own.placeholders import placeholders

# The range of a count is found by trying both ends of each.
_MOST_ROUNDINGS = 8
_NOT_FOR_STUDENTS = {
    "normal_quantile": (
        "students have no table for normal_quantile. Give it a name under ## Numbers, and print "
        "that in the question with {{ }}."
    ),
    "round": (
        "round is for numbers that the paper prints. For an answer, leave it out, and say how "
        "near students must come with ±, as in ± 0.01."
    ),
}


@dataclass
class Told:
    printed: set[str] = field(default_factory=set)
    # Definitions that are printed before they are needed. Students start from those as printed.
    given: set[str] = field(default_factory=set)
    # What students work out.
    worked: list[Formula] = field(default_factory=list)
    # Names that an answer needs, and that students must know without being told.
    assumed: dict[str, Passage] = field(default_factory=dict)
    # Each {{ round(x, 2) }} that is all that students are told of a number that they need.
    rounded: list[Formula] = field(default_factory=list)


def what_is_told(opening: list[Passage], parts: list[QuestionPart], numbers: Numbers) -> Told:
    told, definitions = Told(), numbers.definitions
    shown, worked, asked = _within(opening, numbers), set[str](), dict[str, Result]()
    for part in parts:
        shown += _within(part.asked(), numbers)
        told.printed = _revealed(shown, numbers)
        told.given |= (told.printed & definitions.keys()) - worked
        for result in part.results:
            _refuse_known_answer(result, asked, told, numbers)
            asked[result.name] = result
            roots = [result.name] if result.name else result.formula.names
            worked |= (numbers.behind(roots, told.given) & definitions.keys()) - told.given
            told.worked += [] if result.name else [result.formula]
    told.worked += [each.formula for name, each in definitions.items() if name in worked]
    _refuse_unworkable(told.worked)
    spelt = _within((x for part in parts for each in part.words for x in each.spellings), numbers)
    options = _within((each for part in parts for each in part.options), numbers)
    # Words that depend on a number tell students something of it, which may be all they need.
    worded = [x for x in (*shown, *(definitions[x].formula for x in told.given)) if x.has_logic]
    hinted = numbers.behind(name for each in worded for name in each.names)
    known = told.printed | hinted | {each.name for each in options if each.name}
    needed = set[str]()
    uses = [(formula.place, {*formula.names}) for formula in (*told.worked, *spelt)]
    uses += [(x.place, names_in(x.tree) & {*numbers.names}) for p in parts for x in p.expressions]
    for place, names in uses:
        needed |= (behind := numbers.behind(names, told.given))
        _note_untold(place, behind - known, known, told, numbers)
    exact = _revealed([each for each in shown if "round" not in each.functions], numbers)
    told.rounded = [x for x in shown if "round" in x.functions and needed & {*x.names} - exact]
    return told


def _within(passages: Iterable[Passage], numbers: Numbers) -> list[Formula]:
    return [formula for each in passages for formula in placeholders(each, numbers)]


def _revealed(shown: Sequence[Formula], numbers: Numbers) -> set[str]:
    """{{ 100 * p }} tells p, and {{ a + b }} tells b only to someone who has a."""
    own, known = set(numbers.names), set[str]()
    sums = {frozenset(own.intersection(each.names)) for each in shown if not each.has_logic}
    while more := {name for names in sums if len(left := names - known) == 1 for name in left}:
        known |= more
    return known


def _refuse_known_answer(
    result: Result, asked: dict[str, Result], told: Told, numbers: Numbers
) -> None:
    name, place = result.name, result.formula.place
    if name and name in asked:
        line = asked[name].formula.place.line
        raise place.error(f"'{name}' is asked for already, on line {line}. Ask for it once.")
    if name not in told.given:
        return
    # One that is made from hidden numbers is a given like any other, and may be asked for.
    behind = numbers.behind([name], told.given - {name}) & {*numbers.drawn_names}
    if result.formula.name != name or behind <= told.printed:
        raise place.error(
            f"the question prints this answer. Take {{{{ {name} }}}} out of it, or move it to a "
            "later part or the solution."
        )


def _refuse_unworkable(worked: Sequence[Formula]) -> None:
    calls = Counter[str]()
    for formula in worked:
        calls.update(formula.functions)
        for name in calls.keys() & _NOT_FOR_STUDENTS:
            raise formula.place.error(_NOT_FOR_STUDENTS[name])
        if calls["ceil"] + calls["floor"] > _MOST_ROUNDINGS:
            raise formula.place.error(f"answers may use ceil and floor {_MOST_ROUNDINGS} times.")


def _note_untold(
    place: Passage, untold: set[str], known: set[str], told: Told, numbers: Numbers
) -> None:
    for draw in numbers.draws:
        for name in (each for each in draw.names if each in untold):
            if not (isinstance(draw, Rows) and draw.tells(known, name)):
                raise place.error(
                    f"this needs '{name}', which students are never told. Put {{{{ {name} }}}} in "
                    "the question, or work the answer out from numbers that it prints."
                )
            if draw.types[draw.names.index(name)] is not str:
                told.assumed.setdefault(name, place)
    for name, definition in numbers.definitions.items():
        if name in untold and definition.formula.is_literal:
            told.assumed.setdefault(name, place)
