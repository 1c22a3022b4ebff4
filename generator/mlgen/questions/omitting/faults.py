"""Whether the parts that a slot keeps can still be answered, and if not, what to do instead."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from string import ascii_lowercase

from mlgen.families.bank import Bank
from mlgen.families.family import Family, load_family
from mlgen.families.variant import draw_variants
from mlgen.model.manifest import ManifestHeader
from mlgen.model.paper import FormulaPlace, Slot
from mlgen.questions.omitting.needs import Need
from mlgen.questions.omitting.printed import printed
from mlgen.questions.omitting.references import needed_references
from mlgen.questions.omitting.values import needed_constants, needed_givens
from mlgen.questions.rewording.replacing import in_story
from mlgen.support.errors import MlgenError

_TRIALS = 4


def refuse_unanswerable(slot: Slot, bank: Bank, formulas: FormulaPlace | None) -> None:
    if fault := _fault(slot, bank, formulas):
        raise MlgenError(f"'omit' spoils {slot.family}: {fault}")


def omission_notices(header: ManifestHeader, bank: Bank) -> Iterator[str]:
    """For papers that are already made, which go on even if their family no longer runs."""
    for number, slot in enumerate(header.slots, 1):
        with suppress(MlgenError):
            if fault := _fault(slot, bank, header.design.formulas, number):
                yield f"'omit' has spoilt exercise {number} ({slot.family}): {fault}"


def _fault(slot: Slot, bank: Bank, formulas: FormulaPlace | None, number: int = 0) -> str:
    """`number` is the exercise's on papers that are already made."""
    if not slot.omit:
        return ""
    family = in_story(load_family(bank.find(slot.family)), slot.story)
    words = Slot(slot.family, phrases=slot.phrases, prompts=slot.prompts)
    parts, needs = _needs(family, words, formulas != "none")
    if not (unmet := _unmet(needs, slot.omit)):
        return ""
    letters = dict(zip(parts, ascii_lowercase, strict=False))

    def named(names: Iterable[str], between: str = " and ") -> str:
        return between.join(sorted(f"({letters[name]})" for name in {*names}))

    # The first need of each part says enough, since a given's symbol is lost along with its value.
    firsts = {need.part: need for need in reversed(unmet)}
    problems = [
        f"{named([part])} needs {need.thing}, which only {named(need.sources, ' or ')} gives"
        for part in parts
        if (need := firsts.get(part))
    ]
    fewer, more = {*slot.omit}, {*slot.omit}
    while lacking := _unmet(needs, fewer):
        fewer.remove(min(lacking[0].sources, key=parts.index))
    while lacking := _unmet(needs, more):
        more.add(lacking[0].part)
    advice = [f"Keep {named({*slot.omit} - fewer)}"]
    if not more.issuperset(parts):
        advice.append(f"omit {named(more - {*slot.omit})} too")
    values = ", ".join(dict.fromkeys(need.placeholder for need in unmet if need.placeholder))
    keys = " and ".join(f"prompts.{letters[part]}" for part in parts if part in firsts)
    advice.append(f"or restate it in {keys}" + f", with {values}" * bool(values))
    text = f"{'; '.join(problems)}. {', '.join(advice)}. The letters are those of `mlgen show`."
    if not number:
        return text
    labels = zip((part for part in parts if part not in slot.omit), ascii_lowercase, strict=False)
    spoilt = ", ".join(f"{number}{label}" for part, label in labels if part in firsts)
    return f"{text} Then add --update. If the papers are out, consider voiding {spoilt}."


def _unmet(needs: Iterable[Need], omitted: Collection[str]) -> list[Need]:
    return [each for each in needs if each.part not in omitted and each.sources.issubset(omitted)]


@cache
def _needs(family: Family, words: Slot, has_formulas: bool) -> tuple[list[str], list[Need]]:
    """The family's parts in order, and what they need of each other."""
    variants = [*islice(draw_variants(family, "trial"), _TRIALS)]
    needs = [need for each in variants for need in needed_givens(each, variants, words)]
    # A number can agree with a printed one by chance, but not on every paper.
    first, *rest = ([*needed_constants(each, words)] for each in variants)
    needs += [need for need in first if all(need in each for each in rest)]
    for each in variants:
        needs += needed_references(printed(each, words), has_formulas)
    return [question.name for question in variants[0].sheet.questions], [*dict.fromkeys(needs)]
