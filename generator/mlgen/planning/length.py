"""The families that `topics` and `families` give, for the count or the time that is asked."""

from itertools import chain, cycle, islice

from mlgen.families.exercise_builder import QUICK_MINUTES
from mlgen.families.listing import Listing
from mlgen.planning.mixing import MixedSelector
from mlgen.planning.plan import Choice, Plan, names
from mlgen.planning.selection import USUAL_MINUTES, Selector
from mlgen.questions.registry import kind_named, refuse_lacking_format
from mlgen.support.errors import MlgenError

QUICK_QUESTIONS = 8


def from_flags(
    plan: Plan, selector: Selector, reserved_minutes: int, mixed: MixedSelector
) -> list[Listing]:
    topics, families, count = names(plan.topics), names(plan.families), plan.count
    if count and plan.minutes:
        raise MlgenError("Give the length once: with --count or with --minutes.")
    if not topics and not families:
        if (count or plan.minutes) and (plan.exercise or plan.section):
            raise MlgenError(
                "'count' and 'minutes' go with 'topics'. In an [[exercise]], use 'pick'."
            )
        return []
    named = list(filter(selector.suits, selector.named(families)))
    for listing in named:
        refuse_lacking_format(listing, selector.style)
    if not topics and not named:
        raise selector.nothing_suits()
    if kind_named(selector.style).is_one_line and not count:
        usual = max(QUICK_QUESTIONS, len(named))
        count = max(plan.minutes // QUICK_MINUTES, 1) if plan.minutes else usual
    if plan.is_mixed(Choice()) and (topics or plan.minutes):
        groups = selector.groups(topics, () if topics else families)
        if count:
            return mixed.count(groups, named, count)
        least = 0 if plan.minutes else len(topics)
        return mixed.fill(groups, named, plan.minutes or USUAL_MINUTES, least)
    spent = reserved_minutes + selector.minutes(named)
    if plan.minutes and not count:
        return _filled(plan.minutes, named, spent, plan, selector)
    if not topics:
        return list(islice(cycle(named), count or len(named)))
    groups = selector.groups(topics)
    if count:
        return named[:count] + selector.count(groups, count - len(named))
    return named + selector.usual(groups, len(topics), spent)


def _filled(
    minutes: int, named: list[Listing], spent: int, plan: Plan, selector: Selector
) -> list[Listing]:
    if spent > minutes:
        raise MlgenError(
            f"The families and concept questions named take {spent} minutes. "
            "Raise --minutes, or name fewer."
        )
    topics = names(plan.topics)
    groups = selector.groups(topics, () if topics else names(plan.families))
    chosen = named + selector.fill(groups, minutes - spent)
    if not chosen:
        shortest = min(selector.minutes([listing]) for listing in chain(*groups))
        raise MlgenError(f"The shortest exercise there takes {shortest} minutes. Raise --minutes.")
    return chosen
