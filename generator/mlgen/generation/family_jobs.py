"""One family's share of an assignment: the exercises to make. A worker carries it out."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec.structs import replace

from mlgen.families.bank import Bank, open_bank
from mlgen.families.family import Family, load_family
from mlgen.families.single_exercise import story_names_for
from mlgen.families.variant import Variant, solve_variant
from mlgen.generation.unique_sampler import OutOfVariantsError, UniqueSampler
from mlgen.languages import ENGLISH
from mlgen.model.exercise import Exercise
from mlgen.model.paper import Fingerprint, Slot
from mlgen.questions.apply_slot import apply_slot, asked_answers, rescaled
from mlgen.questions.concept import SIZES, draw_question
from mlgen.questions.pools import find_pool
from mlgen.support.errors import GivenError, MlgenError

# An exercise as JSON, with its fingerprint.
Made = tuple[bytes, Fingerprint]
StreamPath = tuple[str | int, ...]


@dataclass
class SlotJob:
    number: int
    slot: Slot
    issued: list[Fingerprint] = field(default_factory=list)
    # An exercise already in this slot, which new ones must match in parts and points.
    model: bytes | None = None
    # Papers that need new numbers, and papers whose numbers stay but are tailored otherwise.
    to_draw: list[str] = field(default_factory=list)
    to_rework: dict[str, tuple[Slot, Made]] = field(default_factory=dict)


@dataclass
class FamilyJob:
    family: str
    stream: tuple[str, str]
    allow_repeats: bool
    avoid: set[str]
    own_banks: Sequence[Path]
    # Each paper's language.
    languages: Mapping[str, str]
    slots: list[SlotJob] = field(default_factory=list)
    # The digests that each paper holds already in this family's other slots.
    held: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))


def generate_exercises(job: FamilyJob) -> dict[tuple[int, str], Made]:
    """What was made, by exercise number and paper. Packed, so that thousands fit in memory."""
    bank = open_bank(job.own_banks)
    made: dict[tuple[int, str], Made] = {}
    for each in job.slots:
        model = msgspec.json.decode(each.model, type=Exercise) if each.model else None
        make = _questions if each.slot.concept else _exercises
        for paper, exercise, fingerprint in make(bank, job, each):
            model = model or exercise
            content = msgspec.json.encode(_matched(exercise, model, each.number))
            made[each.number, paper] = zlib.compress(content, 1), fingerprint
            job.held[paper].update(fingerprint)
    return made


def unpacked(made: Made) -> Made:
    return zlib.decompress(made[0]), made[1]


def solved_again(family: Family, exercise: Exercise) -> tuple[Variant, dict[str, str]]:
    """A stored exercise's variant by today's solver, and its cast."""
    story_names = dict(exercise.story)
    story = story_names.pop("name")
    given = family.read_givens(exercise.given)
    return solve_variant(
        family, given, story if story in family.metadata.stories else ""
    ), story_names


def _questions(
    bank: Bank, job: FamilyJob, each: SlotJob
) -> Iterator[tuple[str, Exercise, Fingerprint]]:
    """A concept question's fingerprint lists its ideas, which the paper's others then avoid."""
    slot, kind = each.slot, each.slot.concept
    assert kind is not None
    points = slot.points or SIZES[kind].points
    for paper, (_, (content, fingerprint)) in each.to_rework.items():
        yield paper, rescaled(msgspec.json.decode(content, type=Exercise), points), fingerprint
    pool = find_pool(bank, slot.family)
    for paper in each.to_draw:
        used = {idea for ideas in job.held[paper] for idea in ideas.split()}
        question = draw_question(pool, kind, *_path(job, slot, paper), used=used)
        yield paper, rescaled(question, points), (" ".join(question.given["ideas"]), "")


def _exercises(
    bank: Bank, job: FamilyJob, each: SlotJob
) -> Iterator[tuple[str, Exercise, Fingerprint]]:
    family = load_family(bank.find(job.family))
    sampler = UniqueSampler(family, each.slot, job.avoid, job.allow_repeats)
    for fingerprint in each.issued:
        sampler.note(*fingerprint)
    for paper, (before, held) in each.to_rework.items():
        path, language = _path(job, each.slot, paper), job.languages[paper]
        exercise, fingerprint = _reworked(family, each, before, held, path, language)
        sampler.note(*fingerprint)
        yield paper, exercise, fingerprint
    for drawn, paper in enumerate(each.to_draw):
        path = _path(job, each.slot, paper)
        try:
            variant = sampler.sample(*path, besides=job.held[paper])
        except OutOfVariantsError:
            raise MlgenError(
                f"Exercise {each.number} ({family.id}) has unused numbers for only {drawn} of the "
                f"{len(each.to_draw)} papers that need them. Nothing was printed. "
                "Put another family in its place. Only if it does not matter that "
                "students know each other's answers, or earlier ones, add --allow-repeats."
            ) from None
        language = job.languages[paper]
        yield (
            paper,
            *_finished(variant, story_names_for(family, path, language), each.slot, path, language),
        )


def _reworked(
    family: Family, each: SlotJob, before: Slot, held: Made, path: StreamPath, language: str
) -> tuple[Exercise, Fingerprint]:
    exercise, slot = msgspec.json.decode(held[0], type=Exercise), each.slot
    keeps_words = exercise.language == family.listing.language_for(language)
    if keeps_words and before.adjustments == slot.adjustments:
        return exercise, held[1]
    only_points = (
        slot.points and replace(before, points=slot.points).adjustments == slot.adjustments
    )
    if keeps_words and only_points:
        return rescaled(exercise, slot.points or exercise.points), held[1]
    try:
        variant, story_names = solved_again(family, exercise)
    except GivenError:
        raise _changed(family.id, each.number) from None
    story_names = story_names if keeps_words else story_names_for(family, path, language)
    return _finished(variant, story_names, slot, path, language)


def _finished(
    variant: Variant, story_names: dict[str, str], slot: Slot, path: StreamPath, language: str
) -> tuple[Exercise, Fingerprint]:
    exercise = apply_slot(variant, story_names, slot, language)
    if slot.format == "choice":
        from mlgen.questions.choice import as_choice, rekeyed

        if exercise.language == ENGLISH:
            exercise = as_choice(exercise, *path)
        else:  # the options are read off the English, and so are the same in every language
            exercise = rekeyed(as_choice(apply_slot(variant, story_names, slot), *path), exercise)
    return exercise, (variant.given_key, asked_answers(variant, slot))


def _path(job: FamilyJob, slot: Slot, paper: str) -> StreamPath:
    return (*job.stream, paper, *slot.draw)


def _matched(exercise: Exercise, model: Exercise, number: int) -> Exercise:
    """With the model's points, since points scaled twice can round unlike those scaled once."""
    if _layout(exercise) != _layout(model):
        raise _changed(exercise.family, number)
    pairs = zip(exercise.parts, model.parts, strict=True)
    return replace(exercise, parts=[replace(part, points=like.points) for part, like in pairs])


def _layout(exercise: Exercise) -> list[tuple[str, int]]:
    return [(part.name, len(part.blanks)) for part in exercise.parts]


def _changed(family: str, number: int) -> MlgenError:
    return MlgenError(
        f"The family {family} has changed since this assignment was issued, so new papers would "
        f"not match the others. Add --redraw {number} to give everyone a new exercise {number}."
    )
