"""A plan's exercises, made into the slots that every paper will have."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, cycle, islice
from string import ascii_lowercase

from msgspec.structs import replace

from mlgen.families.bank import Bank
from mlgen.families.exercise_builder import QUICK_MINUTES
from mlgen.families.listing import Listing
from mlgen.model.paper import Slot
from mlgen.model.points import shared_out
from mlgen.planning.concept_slots import ConceptSelector
from mlgen.planning.conclusions import concluding, conclusion_form
from mlgen.planning.own_words import refuse_without_one_family, with_own_words
from mlgen.planning.plan import MOST_EXERCISES, Choice, Plan, Section, difficulties, names
from mlgen.planning.question_files import derivation_slot, question_slots
from mlgen.planning.selection import Selector
from mlgen.questions.omitting.faults import refuse_unanswerable
from mlgen.questions.registry import CONCLUSIONS, kind_named, kind_of, refuse_lacking_format
from mlgen.questions.worked import part_points
from mlgen.support.errors import MlgenError

QUICK_QUESTIONS = 8


def plan_slots(
    plan: Plan, bank: Bank, seed: str, earlier: Sequence[Slot] = (), history: Sequence[Slot] = ()
) -> list[Slot]:
    """Families in `earlier` are preferred, and keep their numbers, as do those in `history`."""
    kept = {slot.family for slot in earlier}
    selector = Selector(bank, seed, difficulties(plan.difficulty), kept, plan.format_for(Choice()))
    if plan.minutes:  # a paper of no stated length keeps the exercises that it has without
        selector.added_minutes = CONCLUSIONS[conclusion_form(plan.conclude)].minutes
    concepts = ConceptSelector(plan, bank, seed, kept)
    closing = concepts.slots(Choice(concepts=plan.concepts)) if plan.concepts else []
    reserved = sum(kind_of(slot).minutes(slot, bank) for slot in closing)
    slots = [
        concluding(_slot(listing, Choice(), plan, bank), plan.conclude, bank)
        for listing in _from_flags(plan, selector, reserved)
    ]
    used: set[str] = set()

    def chosen(choice: Choice) -> list[Slot]:
        refuse_without_one_family(choice)
        if choice.file or choice.folder:
            found = question_slots(choice, plan, bank, seed, kept, used)
            used.update(slot.family for slot in found)
            return found
        if choice.concepts or choice.pools or choice.kind:
            return concepts.slots(choice)
        return [_slot(listing, choice, plan, bank) for listing in _chosen(choice, plan, selector)]

    def concluded(choice: Choice) -> list[Slot]:
        asked = plan.conclude if choice.conclude is None else choice.conclude
        return [concluding(slot, asked, bank, bool(choice.conclude)) for slot in chosen(choice)]

    for section in (Section(title="", exercise=plan.exercise), *plan.section):
        slots += _headed(section, [slot for each in section.exercise for slot in concluded(each)])
    slots += closing
    if not slots:
        raise MlgenError(
            "Say what to ask about, with --topics, --families or an exam file. See `mlgen list`."
        )
    if len(slots) > MOST_EXERCISES:
        raise MlgenError(f"A paper holds at most {MOST_EXERCISES} exercises. Ask for fewer.")
    issued = {(slot.family, slot.omit, slot.prompts) for slot in earlier}
    for slot in slots:
        if (slot.family, slot.omit, slot.prompts) not in issued:  # those get a notice instead
            refuse_unanswerable(slot, bank, plan.formulas)
    if plan.total_points:
        usual = [
            slot.points or kind_of(slot).points(slot, bank) + CONCLUSIONS[slot.conclude].points
            for slot in slots
        ]
        points = shared_out(plan.total_points, usual)
        slots = [replace(slot, points=each) for slot, each in zip(slots, points, strict=True)]
    return list(_numbered(slots, [*history, *earlier]))


def redrawn(slots: Sequence[Slot], numbers: Sequence[int]) -> list[Slot]:
    for number in numbers:
        if not 1 <= number <= len(slots):
            raise MlgenError(f"There is no exercise {number} to redraw. Choose 1 to {len(slots)}.")
    return [replace(slot, redraws=slot.redraws + (n in numbers)) for n, slot in enumerate(slots, 1)]


def _from_flags(plan: Plan, selector: Selector, reserved_minutes: int) -> list[Listing]:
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
    if kind_named(plan.format).is_one_line and not count:
        usual = max(QUICK_QUESTIONS, len(named))
        count = max(plan.minutes // QUICK_MINUTES, 1) if plan.minutes else usual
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


def _headed(section: Section, slots: list[Slot]) -> list[Slot]:
    if section.title and not slots:
        raise MlgenError(
            f"The section '{section.title}' is empty. Add a [[section.exercise]] under it."
        )
    if section.title:
        slots[0] = replace(slots[0], section=section.title, section_text=section.text)
    return slots


def _chosen(choice: Choice, plan: Plan, selector: Selector) -> list[Listing]:
    topics, families = names(choice.topics), names(choice.family or ()) + names(choice.families)
    if not topics and not families:
        raise MlgenError(
            "Each [[exercise]] needs 'family', 'families', 'file', 'topics' or 'concepts'."
        )
    if not topics and not choice.pick:
        return selector.named(families)
    groups, pick = selector.groups(topics, families, plan.format_for(choice)), choice.pick or 1
    if pick > (offered := len({*chain(*groups)})):
        raise MlgenError(
            f"'pick = {pick}' has only {offered} to pick from ({', '.join(topics + families)}). "
            "Pick fewer, or offer more."
        )
    return selector.count(groups, pick)


def _slot(listing: Listing, choice: Choice, plan: Plan, bank: Bank) -> Slot:
    refuse_lacking_format(listing, plan.format_for(choice))
    if listing.is_question_file:
        return derivation_slot(listing.id, choice, plan)
    slot = Slot(listing.id, format=plan.format_for(choice))
    omits = choice.omit and not kind_of(slot).is_one_line
    omit = _part_names(listing, names(choice.omit)) if omits else ()
    slot = replace(slot, omit=omit, points=choice.points, space=plan.space_for(choice))
    slot = replace(slot, has_own_space=bool(choice.add) and choice.space is not None)
    return with_own_words(slot, choice, bank, partial(_part_name, listing, "reword"))


def _part_name(listing: Listing, purpose: str, typed: str) -> str:
    parts = dict(zip(ascii_lowercase, part_points(listing), strict=False))
    if (found := parts.get(typed.lower().strip("()"), typed.lower())) not in parts.values():
        known = ", ".join(f"{letter} ({name})" for letter, name in parts.items())
        raise MlgenError(f"{listing.id} has no part '{found}' to {purpose}. Its parts are {known}.")
    return found


def _part_names(listing: Listing, typed: Sequence[str]) -> tuple[str, ...]:
    parts, omitted = part_points(listing), {_part_name(listing, "omit", each) for each in typed}
    if len(omitted) == len(parts):
        raise MlgenError(
            f"'omit' leaves nothing of {listing.id}. Keep a part, or remove the exercise."
        )
    return tuple(name for name in parts if name in omitted)


def _numbered(slots: Sequence[Slot], earlier: Sequence[Slot]) -> Iterator[Slot]:
    redraws = {(slot.source, slot.occurrence): slot.redraws for slot in earlier}
    uses: Counter[str] = Counter()
    for slot in slots:
        occurrence = uses[slot.source]
        uses[slot.source] += 1
        times = redraws.get((slot.source, occurrence), 0)
        yield replace(slot, occurrence=occurrence, redraws=times)
