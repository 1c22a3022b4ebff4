"""Changes each solver in one small way at a time, and counts the changes that its checks catch.

python benchmarks/mutation.py [FAMILY ...] [--variants 36] [--jobs 2]
"""

import gc
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import chain
from types import SimpleNamespace
from unittest.mock import patch

import click

from mlgen.checks.arithmetic import arithmetic_faults
from mlgen.checks.examples import checked_examples
from mlgen.checks.oracle import load_oracle, oracle_faults, slip_oracle_faults
from mlgen.families.answers import as_json
from mlgen.families.bank import open_bank
from mlgen.families.exercise_builder import Composer
from mlgen.families.family import Family
from mlgen.families.listing import Listing
from mlgen.families.single_exercise import seeded_variant
from mlgen.families.story_names import draw_story_names
from mlgen.families.variant import Variant, solve_variant
from mlgen.solver import printed_lines
from mlgen.solver.sheet_entries import Calculation, Decision, Derivation, Entry, Tabulation
from mlgen.support.errors import MlgenError
from mlgen.support.workers import available_cores, process_pool
from mutants import Mutant, mutants_of

LEAST_SHARE = 0.95
# Of processor time. A solver takes a few milliseconds, but an oracle may import a library.
SOLVING_SECONDS, CHECKING_SECONDS = 0.3, 30
STORY_NAMES = draw_story_names("mutation")


class TooSlow(BaseException):
    """Not an Exception, so that no solver or check catches it."""


class Mutable(Family):
    """A family whose oracle works each problem once, whatever is done to its solver."""

    def __init__(self, listing: Listing) -> None:
        super().__init__(listing)
        self.code = super().module("family")
        self.solve = lambda given, work: self.code.solve(given, work)
        self.remembers = True

    def module(self, name: str) -> object:
        return self._oracle if name == "oracle" and self.remembers else super().module(name)

    @cached_property
    def _oracle(self) -> SimpleNamespace:
        known: dict[object, object] = {}

        def remembered(function: Callable[..., object], *arguments: object) -> object:
            if (key := (function, repr(arguments))) not in known:
                known[key] = function(*arguments)
            return known[key]

        oracle = vars(super().module("oracle"))
        names = oracle.keys() & {"expected", "slipped", "invariants"}
        return SimpleNamespace(**{name: partial(remembered, oracle[name]) for name in names})


@dataclass
class Tally:
    caught: Counter[str] = field(default_factory=Counter)
    survivors: list[str] = field(default_factory=list)
    unseen: int = 0

    @property
    def share(self) -> float:
        counted = self.caught.total() + len(self.survivors)
        return self.caught.total() / counted if counted else 1

    def __str__(self) -> str:
        caught = self.caught.total()
        return (
            f"{self.share:.1%} caught, {caught} of {caught + len(self.survivors)}; "
            f"{self.unseen} more changed nothing seen"
        )


def _arithmetic(variant: Variant) -> Iterator[str]:
    composer = Composer(variant, STORY_NAMES)
    exercise = composer.exercise()
    return chain(arithmetic_faults(exercise), arithmetic_faults(composer.quick(exercise)))


CHECKS = {"oracle": oracle_faults, "slip oracle": slip_oracle_faults, "arithmetic": _arithmetic}


class Original:
    """A variant of the family as it is written."""

    def __init__(self, variant: Variant) -> None:
        self.variant, self.output = variant, dict(_output(variant))
        self.passes = cache(lambda check: not _complaint(check, variant))


def mutate_family(listing: Listing, variants: int) -> Tally:
    family, tally = Mutable(listing), Tally()
    load_oracle(family)
    gc.freeze()
    drawn = [seeded_variant(family, str(seed)) for seed in range(variants)]
    originals = [Original(each) for each in (*drawn, *checked_examples(family).variants)]
    path = family.folder / "family.py"
    # Finding the line that a complaint is about takes longer than the check.
    with patch("mlgen.checks.oracle.likeliest_place", lambda *_: ""):
        for mutant in mutants_of(path):
            catcher, altered = _tried(mutant, family, originals)
            if catcher:
                tally.caught[catcher] += 1
            elif altered:
                place = f"{'/'.join(path.parts[-4:])}:{mutant.line_and_column}"
                tally.survivors.append(f"{place}: {mutant.change}: alters {altered}")
            else:
                tally.unseen += 1
    return tally


def _tried(mutant: Mutant, family: Mutable, originals: list[Original]) -> tuple[str, str]:
    """The first check that catches the mutant; or, if none does, what it alters."""
    altered: dict[str, None] = {}
    # An oracle that calls a method of the givens is misled along with the solver.
    family.remembers = not mutant.definition.owner
    for original in originals:
        given, story = original.variant.given, original.variant.story
        try:
            with mutant.applied(family.code), _time_limit(SOLVING_SECONDS):
                variant = solve_variant(family, given, story)
                difference = _first_difference(variant, original)
        except TooSlow:
            return "time limit", ""
        except Exception as error:
            is_check = isinstance(error, AssertionError) and str(error).startswith("check ")
            return "work.check" if is_check else "crash", ""
        if not difference:
            continue
        altered[difference] = None
        for check in CHECKS:
            with mutant.applied(family.code):
                catcher = _complaint(check, variant)
            if catcher and original.passes(check):
                # Neighbouring mutants tend to need the same rare variant.
                originals.insert(0, originals.pop(originals.index(original)))
                return catcher, ""
    return "", ", ".join(list(altered)[:3])


def _complaint(check: str, variant: Variant) -> str:
    try:
        with _time_limit(CHECKING_SECONDS):
            return check if any(CHECKS[check](variant)) else ""
    except TooSlow:
        return "time limit"
    except Exception:
        return "crash"


def _first_difference(variant: Variant, original: Original) -> str:
    for kind, found in _output(variant):
        before = original.output[kind]
        for name in before | found:
            if found.get(name) != before.get(name):
                return f"{kind} '{name}'"
    return ""


def _output(variant: Variant) -> Iterator[tuple[str, dict[str, object]]]:
    """All that the solver decides, by kind and name. What is dear to work out comes last."""
    sheet, digits = variant.sheet, variant.family.metadata.precision
    yield "step", {name: as_json(value) for name, value in sheet.values().items()}
    parts = zip(sheet.questions, variant.blanks, strict=True)
    yield "answer", {part.name: [(b.kind, b.answer) for b in blanks] for part, blanks in parts}
    slips: dict[str, list[object]] = {}
    for each in chain(*variant.slips):
        slips.setdefault(each.name, []).append((each.question.name, each.answers, each.twins))
    yield "slip", slips
    yield "fact", sheet.facts
    lines: dict[str, list[object]] = {}
    for entry in chain(*(part.working for part in sheet.questions), sheet.working):
        if printed := _printed(entry, digits):
            lines.setdefault(entry.name, []).append(printed)
    yield "printed line", lines


def _printed(entry: Entry, digits: int) -> object:
    match entry:
        case Calculation():
            return printed_lines.calculation_line(entry, digits)
        case Derivation():
            return printed_lines.derivation_line(entry, digits)
        case Decision(comparison=sides):
            comparison = sides and printed_lines.comparison_tex(*sides, digits, True)
            return entry.symbol.tex, entry.symbol.label, entry.options, comparison
        case Tabulation():
            return [_printed(cell, digits) for cell in chain(*entry.columns.values())]
    return None


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise TooSlow

    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


@click.command(help=__doc__)
@click.argument("families", nargs=-1)
@click.option("--variants", default=36, help="Drawn of each family, besides its examples.")
@click.option("--jobs", default=available_cores(), help="Families to work on at once.")
def main(families: tuple[str, ...], variants: int, jobs: int) -> None:
    try:
        listings = [open_bank().find(each) for each in families] or list(open_bank())
    except MlgenError as error:
        raise click.ClickException(str(error)) from None
    whole, jobs = Tally(), min(jobs, len(listings))
    with process_pool(jobs) if jobs > 1 else nullcontext() as pool:
        tallies = (pool.map if pool else map)(partial(mutate_family, variants=variants), listings)
        for listing, tally in zip(listings, tallies, strict=True):
            print(*tally.survivors, f"{listing.id}: {tally}", sep="\n", flush=True)
            whole.caught += tally.caught
            whole.survivors += tally.survivors
            whole.unseen += tally.unseen
    print("Caught by:", ", ".join(f"{check} {n}" for check, n in whole.caught.most_common()))
    print(f"In all: {whole}")
    sys.exit(int(whole.share < LEAST_SHARE))


if __name__ == "__main__":
    main()
