"""The sources that the flags of a practice page or an export name, less those that must not go."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from mlgen.families.bank import Bank, open_bank
from mlgen.families.derivations import Derivation
from mlgen.families.listing import as_id
from mlgen.generation.sources import FamilySource, FileSource, PoolSource, Source
from mlgen.model.manifest import Manifest
from mlgen.model.paper import Slot
from mlgen.planning.conclusions import concluding, conclusion_notices
from mlgen.planning.mixing import open_offer
from mlgen.planning.plan import difficulties, names
from mlgen.planning.question_files import questions_at
from mlgen.planning.selection import Selector
from mlgen.planning.variant_options import VariantOptions
from mlgen.questions.mixed.mixer import Mixer
from mlgen.questions.mixed.weighing import SlotWeights
from mlgen.questions.own.question import AddedPartsError, read_question
from mlgen.questions.pools import find_pool, pools_in, pools_of
from mlgen.questions.registry import OWN
from mlgen.support.errors import MlgenError
from mlgen.support.files import as_paths

_ON_AVOIDED = "an assignment that you avoid has the same answers"
_SIGNS = re.compile(r"[\x00-/:-@\[-`{-\x7f\s]+")


class Chosen(NamedTuple):
    sources: list[Source]
    notices: list[str]


def chosen_sources(
    options: VariantOptions, avoided: Iterable[Manifest], for_practice: bool
) -> Chosen:
    bank = open_bank(options.bank)
    sources: list[Source] = [*_families(bank, options), *_pools(bank, options)]
    sources += _files(as_paths(options.questions), {each.id for each in sources})
    if not sources:
        raise MlgenError(
            "Say what to ask about, with --topics or --families, --questions, or --pools. "
            "See `mlgen list`."
        )
    on_papers = {name for manifest in avoided for name in _note_issued(manifest, sources)}
    kept, passed_over, left_out = [], [], defaultdict[str, list[str]](list)
    for source in sources:
        if added := _added_parts(source):
            passed_over.append(f"Left out: {added}")
        elif for_practice and (reason := source.why_no_practice()):
            left_out[reason].append(source.name)
        elif source.id in on_papers and (unchanging := source.unchanging(for_practice)):
            left_out[_ON_AVOIDED].append(unchanging)
        else:
            kept.append(source)
    notices = [f"Left out, because {why}: {', '.join(each)}." for why, each in left_out.items()]
    notices += passed_over
    notices += conclusion_notices([*map(_slot_of, kept)], options.conclude, bank)
    if not kept:
        raise MlgenError(f"{' '.join(notices)} Choose other families or questions.")
    return Chosen(kept, bank.notices + notices)


def shortfall(source: Source, found: int, count: int) -> list[str]:
    """A notice, if the source gave fewer variants than it might have."""
    if not found:
        return [f"{source.name} is left out, because it has too few unused numbers or ideas."]
    is_short = found < source.most(count)
    return [f"{source.name} has enough for only {found} of the {count} variants."] * is_short


def _slot_of(source: Source) -> Slot:
    if isinstance(source, FamilySource):
        return source.slot
    is_pool = isinstance(source, PoolSource)
    return Slot(source.name, concept="single-choice") if is_pool else Slot(source.name, format=OWN)


def _added_parts(source: Source) -> str:
    """Why it cannot stand alone, if it is a file for an exam file's `add`."""
    try:
        if isinstance(source, FileSource):
            read_question(source.name, source.text)
    except AddedPartsError as reason:
        return str(reason)
    return ""


def _families(bank: Bank, options: VariantOptions) -> list[Source]:
    """Every family named, and every family of the topics, once each."""
    selector = Selector(bank, "", difficulties(options.difficulty), style=options.style)
    topics = options.topics
    if options.concepts:
        of_pools = {topic for pool in pools_of(bank).values() for topic in pool.topics}
        topics = [each for each in topics if as_id(each) not in of_pools.difference(bank.topics())]
    if not topics and not options.families:
        return []
    listings = selector.every(topics, options.families)
    plain = (options.slot_of(each.id) for each in listings if not each.is_question_file)
    slots = [concluding(slot, options.conclude, bank) for slot in plain]
    if options.is_mixed:
        mixer = Mixer(SlotWeights(bank), options.seed or "")
        slots = mixer.mixed([open_offer(slot, options.conclude, mixer.weights) for slot in slots])
    by_id = {slot.family: slot for slot in slots}
    return [
        FileSource(id=x.id, name=x.id, topic=x.topic, level=x.metadata.difficulty, text=x.text)
        if isinstance(x, Derivation)
        else FamilySource(
            id=x.id,
            name=x.id,
            topic=x.topic,
            level=x.metadata.difficulty,
            listing=x,
            slot=by_id[x.id],
        )
        for x in listings
    ]


def _pools(bank: Bank, options: VariantOptions) -> list[Source]:
    pools = [find_pool(bank, name) for name in names(options.pools)]
    topics = [*options.topics, *(bank.find(name).topic for name in options.families)]
    if options.concepts and (topics or not pools):
        pools += pools_in(bank, topics)
        if not pools:
            raise MlgenError(
                f"There are no concept questions on {', '.join(topics)}. Leave out --concepts, or "
                "see `mlgen list --concepts`."
            )
    return [
        PoolSource(
            id=pool.id,
            name=pool.id,
            topic=(*pool.topics, "questions")[0],
            level="concepts",
            images=pool.images,
            pool=pool,
        )
        for pool in dict.fromkeys(pools)
    ]


def _files(paths: Sequence[Path], taken: set[str]) -> Iterator[Source]:
    files = {Path(n).resolve(): (n, x) for path in paths for n, x in questions_at(path).items()}
    for name, (text, images) in files.values():
        stem = _SIGNS.sub("-", Path(name).stem).strip("-") or "question"
        ids = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        taken.add(free := next(each for each in ids if each not in taken))
        yield FileSource(id=free, name=name, topic="questions", images=images, text=text)


def _note_issued(manifest: Manifest, sources: Sequence[Source]) -> Iterator[str]:
    """Tells each source what the papers have ever had of it. Yields the ids of those they have."""
    texts, held = manifest.header.questions, defaultdict(list)
    for header in manifest.paper_headers():
        for slot, fingerprint in header.contents():
            held[slot.family].append((slot, fingerprint))
    for name in held.keys() | texts.keys():
        for source in (each for each in sources if each.is_stored_as(name, texts.get(name))):
            for slot, fingerprint in held[name]:
                source.issued.note(slot, fingerprint)
            yield source.id
