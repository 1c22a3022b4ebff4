"""The numbers that a part's answers depend on, and that only other parts' prompts print."""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from mlgen.families.variant import OFF_DOMAIN, Variant, rerun
from mlgen.model.exercise import Json
from mlgen.model.paper import Slot
from mlgen.questions.omitting.needs import Need
from mlgen.questions.omitting.printed import printed
from mlgen.questions.omitting.working import named_constants, results_by_part
from mlgen.questions.rewording.replacing import printed_numbers
from mlgen.solver.givens import givens_to_json, numbers_in
from mlgen.support.errors import MlgenError


def needed_givens(variant: Variant, others: Sequence[Variant], slot: Slot) -> Iterator[Need]:
    """Each is shown by two papers with other answers to a part, which differ only elsewhere."""
    text, results = printed(variant, slot), results_by_part(variant.sheet)
    data, drawn = givens_to_json(variant.given), [givens_to_json(each.given) for each in others]
    labels = sorted({*_labels(data)})
    for name, value in data.items():
        like = labels if isinstance(value, str) else ()
        tried = [*(each[name] for each in drawn), *_changes(value), *like]
        for other in (each for each in tried if each != value):
            with suppress(MlgenError, *OFF_DOMAIN):  # not every change makes an exercise
                given = variant.family.read_givens(data | {name: other})
                sheet = rerun(variant.family, given, replacements={})
                if (moved := results_by_part(sheet)).keys() != results.keys():
                    continue
                new = printed(dataclasses.replace(variant, given=given, sheet=sheet), slot)
                sources = frozenset(p for p in results if new.prompts[p] != text.prompts[p])
                if not sources or (new.statement, new.figures) != (text.statement, text.figures):
                    if not isinstance(value, list | dict):  # others may be printed piecemeal
                        break
                    continue
                for at, part in enumerate(results):
                    if moved[part] != results[part] and part not in sources:
                        # Nobody looks in a later part for what an earlier one was to give.
                        first = sources.intersection([*results][:at]) or sources
                        yield Need(part, f"the value of '{name}'", first, f"{{{{ given.{name} }}}}")


def needed_constants(variant: Variant, slot: Slot) -> Iterator[Need]:
    """Those that the solver and a prompt both write out, in place of a given."""
    text = printed(variant, slot)
    known = {*printed_numbers(text.statement), *map(abs, numbers_in(variant.given))}
    numbers = {part: printed_numbers(prompt) for part, prompt in text.prompts.items()}
    for part in numbers:
        for value in sorted(named_constants(variant, part) - known - {*numbers[part]}):
            if sources := frozenset(other for other in numbers if value in numbers[other]):
                yield Need(part, f"the number {value:g}", sources)


def _labels(value: Json) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _labels(item)


def _changes(value: Json) -> Iterator[Json]:
    if isinstance(value, dict):
        yield from (value | {key: new} for key in value for new in _changes(value[key]))
    elif isinstance(value, list) and value:
        first, *rest = value
        yield value[::-1]
        yield from ([new, *rest] for new in _changes(first))
    elif isinstance(value, bool):
        yield not value
    elif isinstance(value, int):
        yield from (value + 1, value - 1, 2 * value, value // 2)
    elif isinstance(value, float) or (isinstance(value, str) and "/" in value):
        with suppress(ValueError):
            yield from (str(Fraction(str(value)) * Fraction(by)) for by in ("1/2", "9/10", "2"))
