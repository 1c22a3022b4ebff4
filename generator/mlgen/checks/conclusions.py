"""A family's conclusion turns on the student's result, and nothing else tells the right option."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from types import SimpleNamespace

from jinja2 import nodes

from mlgen.checks.claims import unconditional_claims
from mlgen.checks.conditions import calculates
from mlgen.checks.typography import text_fault
from mlgen.checks.variety import simulated_class
from mlgen.families.exercise_builder import Composer
from mlgen.families.family import Family
from mlgen.families.single_exercise import seeded_variant
from mlgen.families.variant import Variant
from mlgen.families.wording_filters import Measured, environment
from mlgen.languages import ENGLISH
from mlgen.questions.conclusion.declared import Conclusion, Verdict, conclusion_of
from mlgen.questions.conclusion.wording import CLAIMS, ConclusionWording
from mlgen.questions.registry import CONCLUSION_FILE
from mlgen.questions.rewording.replacing import TRIAL_NAMES

MOST_OF_ONE_READING = 0.7
# The longest option's length over the shortest's.
MOST_UNEVEN = 1.25
_HEDGES = re.compile(
    r"\b(?:may|might|could|can|perhaps|probably|likely|suggests?|tends?|usually|often|seems?)\b",
    re.I,
)
_ABSOLUTES = re.compile(
    r"\b(?:proves?|always|never|must|certain(?:ly)?|guarantee[sd]?|every|all|only|cannot)\b", re.I
)
_FEWEST_TO_JUDGE, _CLASS = 50, 300


def hedges(text: str) -> int:
    return len(_HEDGES.findall(text))


def absolutes(text: str) -> int:
    return len(_ABSOLUTES.findall(text))


def conclusion_faults(family: Family, seeds: Sequence[str]) -> Iterator[tuple[str, str | None]]:
    path, conclusion = family.listing.kind_file(CONCLUSION_FILE), conclusion_of(family.listing)
    seeded = [(seeded_variant(family, seed), seed) for seed in seeds]
    drawn = [*seeded, *((each, None) for each in simulated_class(family)[:_CLASS])]
    faults: dict[str, str | None] = dict.fromkeys(_source_faults(conclusion, drawn[0][0]))
    readings, worded = [], set()
    for variant, seed in drawn:
        verdict = Verdict(variant)
        readings.append(holds := verdict.holds(limit := verdict.limit()))
        found = [*_close_calls(verdict, limit)]
        if seed or (variant.story, holds) not in worded:
            worded.add((variant.story, holds))
            found += _text_faults(variant, limit)
        faults = dict.fromkeys(found, seed) | faults
    share = max(readings.count(True), readings.count(False)) / len(readings)
    if share > MOST_OF_ONE_READING and len(readings) >= _FEWEST_TO_JUDGE:
        faults[f"one reading is right on {share:.0%} of papers; change 'when' or 'limits'"] = None
    return ((f"{path}: {fault}", seed) for fault, seed in faults.items())


def _source_faults(conclusion: Conclusion, variant: Variant) -> Iterator[str]:
    parts = [question.name for question in variant.sheet.questions]
    if unknown := [name for name in conclusion.needs if name not in parts]:
        yield f"'needs' names '{unknown[0]}', but the parts are {', '.join(parts)}"
    parse = environment(ENGLISH).parse
    if not conclusion.limits and calculates(parse(f"{{{{ {conclusion.when} }}}}"), set()):
        yield "'when' rests on arithmetic; work it out in the solver, and use work.fact"
    sides = [conclusion.texts(holds) for holds in (True, False)]
    for text in (conclusion.found, *(side["flaw"] for side in sides)):
        for word in unconditional_claims(parse(text if isinstance(text, str) else text[ENGLISH])):
            yield f"'found' or a 'flaw' says '{word}' of every variant; only report the values"
    printed = [side[name] for side in sides for name in ("says", "sound", "unsound")]
    for text in (conclusion.aim, *printed):
        for source in [text] if isinstance(text, str) else text.values():
            if {"step", "fact"} & {name.name for name in parse(source).find_all(nodes.Name)}:
                yield f"'{source[:40]}' reads a step or fact, and so may give an answer away"


def _close_calls(verdict: Verdict, limit: float | None) -> Iterator[str]:
    if limit is not None and not verdict.is_clear_of(limit):
        yield "a result is close to all of the 'limits'; add another"
    steps = verdict.values["step"]
    rounded = SimpleNamespace(**{name: _as_answered(each) for name, each in vars(steps).items()})
    if verdict.holds(limit, {"step": rounded}) != verdict.holds(limit):
        yield "results that are rounded to three figures give the other reading"


def _as_answered(value: object) -> object:
    if isinstance(value, list):
        return [*map(_as_answered, value)]
    return float(f"{float(value):.3g}") if isinstance(value, Measured | Fraction) else value


def _text_faults(variant: Variant, limit: float | None) -> Iterator[str]:
    for language in variant.family.listing.wordings:
        wording = Composer(variant, TRIAL_NAMES, language).wording
        part = ConclusionWording(variant, wording, limit).as_choice([*CLAIMS.values()])
        texts = [part.prompt, *(block.reason for block in part.working)]
        yield from filter(None, map(text_fault, texts))
        options = {option.slip: option.text for option in part.blanks[0].options}
        if len({*options.values()}) < len(options):
            yield "two options have the same words"
        if language == ENGLISH:
            yield from _telling_looks(options)


def _telling_looks(options: Mapping[str, str]) -> Iterator[str]:
    lengths = [*map(len, options.values())]
    if max(lengths) > MOST_UNEVEN * min(lengths):
        yield "the options differ in length by more than a quarter"
    for side in ("yes", "no"):
        sound, unsound = options[f"{side}-sound"], options[f"{side}-unsound"]
        if hedges(sound) > hedges(unsound):
            yield f"in [{side}], the sound sequel hedges more than the unsound one"
        if absolutes(sound) < absolutes(unsound):
            yield f"in [{side}], the unsound sequel has more words such as 'always' or 'only'"
