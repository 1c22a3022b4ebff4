"""Follow-through from one formula to a later one. This needs only what the manifest holds."""

from collections.abc import Iterator, Sequence

from mlgen.expressions.following import how_it_follows, in_full, sources
from mlgen.expressions.parsing import parsed
from mlgen.expressions.records import ExpressionRules
from mlgen.expressions.tree import UNDONE, Tree, names_in, size_of
from mlgen.marking.follow_through.judging import Finding
from mlgen.model.exercise import Blank
from mlgen.model.marks import BlankMark


def expression_findings(
    marked: Sequence[tuple[Blank, BlankMark]],
) -> Iterator[tuple[int, Finding | BlankMark]]:
    """By place, what is found of each wrong formula, or the unread answer that it may follow."""
    earlier: dict[str, Tree] = {}
    # Of those that are not right: their marks, and which are too unlike the key to be trusted.
    amiss, implausible = dict[str, BlankMark](), set[str]()
    for place, (blank, mark) in enumerate(marked):
        if not (rules := blank.expression):
            continue
        key, own = parsed(blank.answer, rules.names), _attempt(blank, mark, rules)
        follows = rules.follows if amiss else None
        if own and follows and (used := sources(follows, rules, earlier) & {*amiss}):
            alike = how_it_follows(own, follows, rules, earlier)
            if alike == "same":
                yield place, Finding("from-implausible" if used & implausible else "yes")
            elif unread := [amiss[x] for x in sorted(used) if amiss[x].verdict == "review"]:
                yield place, unread[0]
            elif alike != "different":
                yield place, Finding("blurred")
        if rules.name:
            earlier[rules.name] = own or key
            if own or mark.verdict == "review":
                amiss[rules.name] = mark
            if own and _spares_work(own, key, rules):
                implausible.add(rules.name)


def _spares_work(own: Tree, key: Tree, rules: ExpressionRules) -> bool:
    """It has only half of the key's symbols, or under half of its length."""
    lacks_symbols = 2 * len(_symbols(own, rules)) <= len(_symbols(key, rules))
    return lacks_symbols or 2 * size_of(own) < size_of(key)


def _attempt(blank: Blank, mark: BlankMark, rules: ExpressionRules) -> Tree | None:
    """A wrong formula. A bare number in place of one spares all the work, so it is none."""
    if mark.verdict != "wrong" or mark.value == UNDONE:
        return None
    own = parsed(mark.value, rules.names)
    is_bare = _symbols(parsed(blank.answer, rules.names), rules) and not _symbols(own, rules)
    return None if is_bare else own


def _symbols(tree: Tree, rules: ExpressionRules) -> set[str]:
    return names_in(in_full(tree, rules)) & {*rules.names}
