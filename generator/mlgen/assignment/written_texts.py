"""A plan's instructions and section texts as Markdown, and the pictures that papers show."""

import re
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from mlgen.families.bank import Bank
from mlgen.model.manifest import ManifestHeader
from mlgen.planning.plan import Plan
from mlgen.questions.registry import kind_of
from mlgen.support.errors import MlgenError
from mlgen.text.preparing import Source, images_in

_MOST_STORED_BYTES = 30_000_000
_MARKUP = re.compile(r"[$*_`\\|<\[~]|^\s*(?:[-+>#]|\d+[.)] )", re.MULTILINE)


def with_prepared_texts(
    plan: Plan, file: Path | None, has_typed_instructions: bool
) -> tuple[Plan, dict[str, str]]:
    """Also returns their pictures."""
    texts, typed = [section.text for section in plan.section], plan.instructions or ""
    source = Source(file or "The options", texts if has_typed_instructions else [typed, *texts])
    of_instructions = Source("--instructions", [typed]) if has_typed_instructions else source

    def ready(text: str, where: Source) -> str:
        prepared = where.prepared(text)
        return prepared if _MARKUP.search(text) else text

    plan = replace(
        plan,
        instructions=plan.instructions and ready(typed, of_instructions),
        section=tuple(replace(each, text=ready(each.text, source)) for each in plan.section),
    )
    return plan, source.images | of_instructions.images


def has_markup(plan: Plan) -> bool:
    texts = [plan.instructions or "", *(section.text for section in plan.section)]
    return any(_MARKUP.search(text) for text in texts)


def with_images(header: ManifestHeader, at_hand: Mapping[str, str], bank: Bank) -> ManifestHeader:
    """Those of the header stay, since earlier papers may show them."""
    design = header.design
    texts = [design.instructions, *header.questions.values()]
    texts += [slot.section_text for slot in header.slots]
    images = design.images | images_in(texts, at_hand)
    for slot in header.slots:
        images |= kind_of(slot).images(slot, bank)
    if sum(map(len, images.values())) * 3 / 4 > _MOST_STORED_BYTES:
        raise MlgenError("An assignment's pictures may come to 30 MB. Use fewer or smaller ones.")
    return replace(header, design=replace(design, images=dict(sorted(images.items()))))
