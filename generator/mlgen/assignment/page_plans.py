"""The page plan of each paper of a build: made once, kept in the manifest, and seldom changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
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
        self._measured: dict[str, dict[bytes, Measures]] = defaultdict(dict)
        self._changed: set[str] = set()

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
        wanted: dict[str, list[bytes]] = defaultdict(list)
        for paper in misfits:
            key, content = self.key(paper.header), bytes(paper.content)
            if content in self._measured[key] or (key in self._issued and not self._may_change):
                self._set_apart(key, paper)
            else:
                wanted[key] += [content] if key in wanted else [*self._samples(key), content]
        self._plan(wanted)
        if misfits:
            raise ReplannedError

    def notices(self) -> Iterator[str]:
        if self._changed:
            yield "Every paper's pages were planned again, so that all fit. Print them all again."
        if apart := [paper.header.student.id for key in self._groups for paper in self._apart(key)]:
            yield (
                f"The paper of {some(apart)} is too long for the others' pages, so its pages or "
                "boxes differ: staple and scan it by itself. To lay out every paper again, add "
                "--update."
            )
        for keys in map(self._siblings, self._groups):
            if len({self.stored[key].count for key in keys}) > 1:
                yield "The versions cannot all have the same number of pages."
                break
        if any(self.stored[key].flows for key in self._groups.keys() - self._issued):
            yield (
                "Your templates or CSS do not set the exercises in one column, as mlgen's do, so "
                "pages end wherever they are full and may differ between papers."
            )

    def key(self, header: PaperHeader) -> str:
        """The same for papers that share a plan."""
        design = self._design_of(header)
        slots = [replace(slot, edition="", add_edition="") for slot in header.slots]
        own = header.language, design.large_print, slots
        return recipe_of(self._settings, msgspec.json.encode(own))[:16]

    def _design_of(self, header: PaperHeader) -> PageSettings:
        return in_own_size(self._design, header.student)

    def _siblings(self, key: str) -> list[str]:
        """The groups with its language and size of print. Their exercises are in other orders."""
        firsts = {each: papers[0].header for each, papers in self._groups.items()}
        kinds = {k: (h.language, self._design_of(h).large_print) for k, h in firsts.items()}
        return [each for each in kinds if kinds[each] == kinds[key]]

    def _apart(self, key: str) -> list[StoredPaper]:
        return [each for each in self._groups[key] if _name(each.header) in self.stored[key].apart]

    def _samples(self, key: str) -> list[bytes]:
        """Fixed boxes cannot give way to a longer text, so there every paper is measured."""
        papers = self._groups[key]
        if self._design.layout == "fixed":
            return [bytes(paper.content) for paper in papers]
        apart = self._apart(key) if key in self.stored else []
        return [*longest_papers(papers), *(bytes(paper.content) for paper in apart)]

    def _measures(self, contents: Sequence[bytes]) -> Iterable[Measures]:
        jobs = [partial(printing.measure, content, self._design) for content in contents]
        return self._workers.map(call, jobs, "Measuring") if jobs else ()

    def _plan(self, samples: dict[str, list[bytes]]) -> None:
        new = [(k, each) for k in samples for each in samples[k] if each not in self._measured[k]]
        for (key, content), found in zip(new, self._measures([c for _, c in new]), strict=True):
            self._measured[key][content] = found
        planners = {}
        for key in samples:
            if (measures := tallest([*self._measured[key].values()])).pieces:
                planners[key] = PagePlanner(measures, self._design_of(self._groups[key][0].header))
            else:
                self.stored[key] = FLOWING
        plans = {key: self._counted(key, each, each.plan()) for key, each in planners.items()}
        if over := [
            k
            for k in plans
            if 0 < self._design_of(self._groups[k][0].header).pages < plans[k].count
        ]:
            least = max(self._counted(k, planners[k], planners[k].shortest()).count for k in over)
            raise MlgenError(too_few_pages(self._design, least))
        for key, plan in plans.items():
            siblings = self._siblings(key)
            kept = [self.stored[each].count for each in siblings if each not in plans]
            count = max(kept or [plans[each].count for each in siblings])
            if plan.count != count:
                plan = self._counted(key, planners[key], planners[key].plan_of(count) or plan)
            if key in self._issued and plan != replace(self.stored[key], apart={}):
                self._changed.add(key)
            self.stored[key] = plan

    def _counted(self, key: str, planner: PagePlanner, plan: PagePlan) -> PagePlan:
        if not planner.has_overlong_piece:
            return plan
        sample = next(iter(self._measured[key]))
        return replace(plan, count=printing.count_pages(sample, self._design, plan))

    def _set_apart(self, key: str, paper: StoredPaper) -> None:
        """It keeps the others' breaks if it can, and else their number of pages if it can."""
        shared, content = self.stored[key], bytes(paper.content)
        own = replace(shared, apart={})
        if printing.count_pages(content, self._design, own) != shared.count:
            design = self._design_of(paper.header)
            planner = PagePlanner(printing.measure(content, self._design), design)
            own = planner.plan_of(shared.count) or planner.plan()
        apart = shared.apart | {_name(paper.header): replace(own, count=0)}
        self.stored[key] = replace(shared, apart=apart)


def _name(header: PaperHeader) -> str:
    """A named copy of an exam has its version's code."""
    return header.code if header.role != "student" else f"{header.code} {header.student.id}"
