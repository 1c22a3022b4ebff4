"""Follow-through from one formula to a later one. This needs only what the manifest holds."""

from collections.abc import Iterator, Sequence

import numpy as np

from mlgen.expressions.comparing import values_of
from mlgen.expressions.following import how_it_follows, in_full, sources
from mlgen.expressions.parsing import parsed
from mlgen.expressions.records import ExpressionRules
from mlgen.expressions.tree import UNDONE, Tree, names_in, size_of
from mlgen.marking.follow_through.judging import Finding
from mlgen.marking.follow_through.written_answer import BARE
from mlgen.model.exercise import Blank
from mlgen.model.marks import BlankMark

# A formula that is the key times a constant is plausible up to this factor, as a number is.
_WILD = 30


def expression_findings(
    marked: Sequence[tuple[Blank, BlankMark]],
) -> Iterator[tuple[int, Finding | str]]:
    """By place, what is found of each wrong answer, or why only a reviewer can tell."""
    earlier: dict[str, Tree] = {}
    # Of those that are not right: their marks, and which are too unlike the key to be trusted.
    amiss, implausible = dict[str, BlankMark](), set[str]()
    # For each step that was left empty, a wrong answer that it would have come from.
    skipped: dict[str, BlankMark] = {}
    lost: list[BlankMark] = []
    for place, (blank, mark) in enumerate(marked):
        rules, follows = blank.expression, blank.expression and blank.expression.follows
        own = _attempt(blank, mark, rules) if rules else None
        is_attempt = bool(own) if rules else blank.is_numeric and mark.verdict == "wrong"
        if is_attempt and not follows and not (rules and rules.stands_alone):
            yield from ((place, _cannot_follow(x)) for x in lost[:1] if _part(x) != _part(mark))
        if not rules:
            continue
        used = sorted(sources(follows, rules, earlier)) if follows and lost else []
        wrong, gaps = ([each[x] for x in used if x in each] for each in (amiss, skipped))
        alike = how_it_follows(own, follows, rules, earlier) if own and follows and wrong else None
        is_trusted = not implausible.intersection(used)
        if alike == "same":
            yield place, Finding("yes" if is_trusted else "from-implausible")
        elif own and (unread := [each for each in wrong if each.verdict == "review"]):
            yield place, f"may follow from {unread[0].column}, which is to be reviewed"
        elif own and gaps and own not in earlier.values():  # a copy is no work
            yield place, _cannot_follow(gaps[0])
        elif alike not in (None, "different"):
            yield place, Finding("blurred")
        if own or mark.verdict == "review":
            lost.append(mark)
            amiss[rules.name] = mark
        elif mark.verdict == "unanswered" and (wrong or gaps):
            skipped[rules.name] = (wrong or gaps)[0]
        if rules.name:
            key = parsed(blank.answer, rules.names)
            earlier[rules.name] = own or key
            if own and _spares_work(own, key, rules):
                implausible.add(rules.name)


def _cannot_follow(source: BlankMark) -> str:
    return f"may follow from {source.column}, by a step that mlgen cannot check"


def _part(mark: BlankMark) -> str:
    return mark.column.partition(".")[0]


def _spares_work(own: Tree, key: Tree, rules: ExpressionRules) -> bool:
    """It has only half of the key's symbols or length, and is no modest multiple of the key."""
    wanted, found = (values_of(in_full(each, rules), rules.symbols).value for each in (key, own))
    with np.errstate(all="ignore"):
        ratios = (found / wanted)[np.isfinite(found / wanted)]
    is_multiple = ratios.size and np.allclose(ratios, ratios[0])
    is_modest = is_multiple and 1 / _WILD <= abs(ratios[0]) <= _WILD
    if not (symbols := _symbols(key, rules)):
        is_bare = found[0] in BARE and wanted[0] % 1 != 0
        return bool(is_bare or not is_modest)
    lacks_symbols = 2 * len(_symbols(own, rules)) <= len(symbols)
    return not is_modest and (lacks_symbols or 2 * size_of(own) < size_of(key))


def _attempt(blank: Blank, mark: BlankMark, rules: ExpressionRules) -> Tree | None:
    """A wrong formula. A bare number in place of one spares all the work, so it is none."""
    if mark.verdict != "wrong" or mark.value == UNDONE:
        return None
    own = parsed(mark.value, rules.names)
    is_bare = _symbols(parsed(blank.answer, rules.names), rules) and not _symbols(own, rules)
    return None if is_bare else own


def _symbols(tree: Tree, rules: ExpressionRules) -> set[str]:
    return names_in(in_full(tree, rules)) & {*rules.names}
