"""The page plan of each paper of a build: made once, kept in the manifest, and seldom changed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from operator import call

import msgspec
from msgspec.structs import replace

from mlgen.assignment import printing
from mlgen.assignment.accommodations import in_own_size
from mlgen.assignment.longest_papers import longest_papers
from mlgen.assignment.recipes import recipe_of
from mlgen.model.manifest import Manifest, StoredPaper
from mlgen.model.marks import some
from mlgen.model.page_plan import FLOWING, PagePlan
from mlgen.model.paper import PageSettings, PaperHeader
from mlgen.questions.registry import is_quick_round
from mlgen.render.pages.breaks import PagePlanner
from mlgen.render.pages.fitting import too_few_pages
from mlgen.render.pages.measures import Measures, tallest
from mlgen.support.errors import MlgenError
from mlgen.support.workers import WorkerPool

# A plan outlives a change to these, if the papers still fit it.
_IGNORED = dict.fromkeys(("course", "title", "date", "due", "duration", "shows_versions", "images"))


class ReplannedError(Exception):
    """Some papers did not fit, and now have other plans. Print again."""


class PagePlans:
    def __init__(self, manifest: Manifest, workers: WorkerPool) -> None:
        self._design, self._workers, self._may_change = manifest.header.design, workers, False
        self.stored, self._issued = dict(manifest.header.page_plans), {*manifest.header.page_plans}
        self._settings = recipe_of(msgspec.json.encode(replace(self._design, **_IGNORED)))
        self._groups: dict[str, list[StoredPaper]] = defaultdict(list)
        self._tallest: dict[str, Measures] = {}
        self._measured: set[str] = set()
        self._has_changed = False

    def prepare(self, papers: Sequence[StoredPaper], may_change: bool) -> None:
        """`may_change` the plans of papers that students may have, if others do not fit them."""
        self._may_change = may_change
        for paper in papers:
            if self._design.is_fitted and not is_quick_round(paper.header.slots):
                self._groups[self.key(paper.header)].append(paper)
        self.stored = {key: plan for key, plan in self.stored.items() if key in self._groups}
        wanted = {
            key: self._samples(key)
            for key in self._groups
            if key not in self.stored or (may_change and self._apart(key))
        }
        self._plan(wanted)

    def of(self, header: PaperHeader) -> PagePlan:
        plan = self.stored[self.key(header)] if self._groups else FLOWING
        return plan.apart.get(_name(header)) or replace(plan, apart={})

    def revise(self, misfits: Sequence[StoredPaper]) -> None:
        """Raises ReplannedError if there are any."""
        wanted: dict[str, list[StoredPaper]] = {}
        for paper in misfits:
            key = self.key(paper.header)
            is_kept = key in self._issued and not self._may_change
            if is_kept or _name(paper.header) in self._measured:
                self._set_apart(key, paper)
            else:
                wanted[key] = [*(wanted.get(key) or self._samples(key)), paper]
        self._plan(wanted)
        if misfits:
            raise ReplannedError

    def notices(self) -> Iterator[str]:
        if self._has_changed:
            yield "Every paper's pages were planned again, so that all fit. Print them all again."
        if apart := [paper.header.student.id for key in self._groups for paper in self._apart(key)]:
            yield (
                f"The paper of {some(apart)} is too long for the others' pages, so its pages or "
                "boxes differ: staple and scan it by itself."
                + " To lay out every paper again, add --update."
                * (not self._tallest)
            )
        for keys in map(self._siblings, self._groups):
            if len({self.stored[key].count for key in keys}) > 1:
                yield "The versions cannot all have the same number of pages."
                break
        if cramped := next((key for key in self._groups if self.stored[key].cramped), None):
            yield self._little_space(cramped)
        if any(self.stored[key].flows for key in self._groups.keys() - self._issued):
            yield (
                "Your templates or CSS do not set the exercises in one column, as mlgen's do, so "
                "pages end wherever they are full and may differ between papers."
            )

    def key(self, header: PaperHeader) -> str:
        """The same for papers that share a plan."""
        design = in_own_size(self._design, header.student)
        slots = [replace(slot, edition="", add_edition="") for slot in header.slots]
        own = header.language, design.large_print, slots
        return recipe_of(self._settings, msgspec.json.encode(own))[:16]

    def _little_space(self, key: str) -> str:
        plan, paper = self.stored[key], self._groups[key][0].header
        which = f"exercise{'s' * (len(plan.cramped) > 1)} {some([*map(str, plan.cramped)])}"
        which += f" of version {paper.student.id}" * self._design.shuffle
        fix = f"Hand out spare paper, or give --pages {plan.count + 1} or more."
        if self._design_of(key).large_print != self._design.large_print:
            which, fix = f"{which} in large print", "Hand out spare paper."
        return f"There is under half of the usual working space in {which}. {fix}"

    def _design_of(self, key: str) -> PageSettings:
        return in_own_size(self._design, self._groups[key][0].header.student)

    def _siblings(self, key: str) -> list[str]:
        """The groups with its language and size of print. Their exercises are in other orders."""
        kinds = {
            each: (papers[0].header.language, self._design_of(each).large_print)
            for each, papers in self._groups.items()
        }
        return [each for each in kinds if kinds[each] == kinds[key]]

    def _apart(self, key: str) -> list[StoredPaper]:
        return [each for each in self._groups[key] if _name(each.header) in self.stored[key].apart]

    def _samples(self, key: str) -> list[StoredPaper]:
        """Fixed boxes cannot give way to a longer text, so there every paper is measured."""
        if key in self._tallest:
            return []
        if self._design.layout == "fixed":
            return list(self._groups[key])
        return longest_papers(self._groups[key]) + (self._apart(key) if key in self.stored else [])

    def _measure(self, samples: dict[str, list[StoredPaper]]) -> None:
        papers = [(key, paper) for key in samples for paper in samples[key]]
        jobs = (partial(printing.measure, bytes(each.content), self._design) for _, each in papers)
        found = self._workers.map(call, jobs, "Measuring", len(papers)) if papers else ()
        for (key, paper), measures in zip(papers, found, strict=True):
            self._tallest[key] = tallest([self._tallest.get(key, measures), measures])
            self._measured.add(_name(paper.header))

    def _plan(self, samples: dict[str, list[StoredPaper]]) -> None:
        self._measure(samples)
        self.stored |= {key: FLOWING for key in samples if not self._tallest[key].pieces}
        planners = {
            key: PagePlanner(self._tallest[key], self._design_of(key))
            for key in samples
            if self._tallest[key].pieces
        }
        plans = {key: self._within_limit(key, planner) for key, planner in planners.items()}
        if over := [plans[k].count for k in plans if 0 < self._design_of(k).pages < plans[k].count]:
            raise MlgenError(too_few_pages(self._design, max(over)))
        for key, plan in plans.items():
            siblings = self._siblings(key)
            kept = [self.stored[each].count for each in siblings if each not in plans]
            count = max(kept or [plans[each].count for each in siblings])
            if plan.count != count and (alike := planners[key].plan_of(count)):
                plan = self._counted(key, planners[key], alike)
            if key in self._issued and plan != replace(self.stored[key], apart={}):
                self._has_changed = True
            self.stored[key] = plan

    def _within_limit(self, key: str, planner: PagePlanner) -> PagePlan:
        """Or else the shortest."""
        plan = self._counted(key, planner, planner.plan())
        is_over = 0 < self._design_of(key).pages < plan.count
        return self._counted(key, planner, planner.shortest()) if is_over else plan

    def _counted(self, key: str, planner: PagePlanner, plan: PagePlan) -> PagePlan:
        if not planner.has_overlong_piece:
            return plan
        sample = bytes(self._groups[key][0].content)
        return replace(plan, count=printing.count_pages(sample, self._design, plan))

    def _set_apart(self, key: str, paper: StoredPaper) -> None:
        """It keeps the others' breaks if it can, and else their number of pages if it can."""
        shared, content = self.stored[key], bytes(paper.content)
        own = replace(shared, apart={})
        if printing.count_pages(content, self._design, own) != shared.count:
            planner = PagePlanner(printing.measure(content, self._design), self._design_of(key))
            own = planner.plan_of(shared.count) or planner.plan()
        apart = shared.apart | {_name(paper.header): replace(own, count=0)}
        self.stored[key] = replace(shared, apart=apart)


def _name(header: PaperHeader) -> str:
    """A named copy of an exam has its version's code."""
    return header.code if header.role != "student" else f"{header.code} {header.student.id}"
