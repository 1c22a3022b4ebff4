import re
from io import BytesIO
from itertools import pairwise

import pikepdf
import pytest
from msgspec.structs import replace

from helpers.fitted_pages import FITTED, drawn, fitted, places, texts
from helpers.papers import CONCEPTS, RELEASED, paper_of
from mlgen.assignment.page_plans import PagePlans
from mlgen.model.manifest import Manifest, ManifestHeader, StoredPaper
from mlgen.model.paper import PageSettings, Slot
from mlgen.questions.views import paper_view
from mlgen.render.documents import paper_pages, paper_pdf
from mlgen.render.pages.breaks import PagePlanner
from mlgen.support.workers import workers_for

POINTS_A_MM = 72 / 25.4


@pytest.fixture(scope="module")
def sample():
    """The families of the README's exam."""
    first = "cuped", "cohen-kappa", "mcnemar-test", "hoeffding-bound", "adaboost-round"
    return drawn(*first, "gradient-boosting-step", "xgboost-split-gain")


@pytest.mark.parametrize(
    ("settings", "most"),
    [({}, 10), ({"pages": 8}, 8), ({"layout": "compact", "page": "letter"}, 4)],
)
def test_every_page_opens_with_an_exercise_and_the_first_has_one(sample, settings, most):
    first, *others = texts(fitted([sample], replace(FITTED, **settings))[0])
    assert 1 + len(others) <= most
    assert "1. Variance reduction" in first
    assert "(d)" in first
    assert all(re.match(r"(\d+ points |continued )?\d\. |Standard normal", each) for each in others)


def test_an_exercise_that_runs_on_shows_its_data_again_but_is_read_out_once():
    [pdf] = fitted([drawn("gradient-boosting-step")], FITTED)
    first, second = texts(pdf)[:2]
    story = first[first.index("10 points", first.index("Score")) + 10 : first.index("(a)")]
    assert len(story) > 200
    assert second.startswith("1. One step of gradient boosting continued")
    assert story in second
    with pikepdf.open(BytesIO(pdf)) as opened:
        tags = [each.get("/S") for each in opened.objects if isinstance(each, pikepdf.Dictionary)]
        assert (tags.count("/H2"), tags.count("/Table")) == (1, 2)
        with opened.open_outline() as outline:
            assert len(outline.root[0].children) == 1


def test_space_is_shared_in_proportion_and_a_stated_size_stands():
    paper = drawn("cohen-kappa")
    [exercise] = paper.exercises

    def steps(sizes, **settings):
        parts = [replace(exercise.parts[0], label=a, space_mm=mm) for a, mm in sizes.items()]
        sized = replace(paper, exercises=[replace(exercise, parts=parts)])
        sized = replace(sized, slots=[Slot("cohen-kappa", **settings)])
        view = paper_view(sized)
        parts = [replace(p, space_mm=sizes[p.label]) for p in view.exercises[0].parts]
        view = replace(view, exercises=[replace(view.exercises[0], parts=parts)])
        plan = PagePlanner(paper_pages(view, FITTED).measure(), FITTED).plan()
        feet = [box.lly / POINTS_A_MM for _, box in places(paper_pdf(view, FITTED, plan)).values()]
        # A part's height, less the one before it, leaves only the difference in their space.
        heights = [above - below for above, below in pairwise(feet)]
        return [later - earlier for earlier, later in pairwise(heights)]

    sizes = {"a": 5, "b": 5, "c": 10, "d": 20}
    assert steps(sizes) == pytest.approx([5, 10], abs=0.1)
    less, more = steps(sizes, has_own_space=True)
    assert less > 6
    assert more == pytest.approx(2 * less, abs=0.1)


def test_fixed_boxes_and_options_stay_where_stories_and_statements_differ():
    families = "kaplan-meier", "attention"
    papers = [drawn(*families, seed=seed) for seed in (1, 2)]
    concepts = paper_of(CONCEPTS)
    pool = [replace(slot, family="p-values-and-tests") for slot in CONCEPTS]
    papers = [
        replace(paper, slots=paper.slots + more.slots, exercises=paper.exercises + more.exercises)
        for paper, more in zip(papers, (concepts, paper_of(pool)), strict=True)
    ]

    def shifts(layout):
        one, other = map(places, fitted(papers, PageSettings(layout=layout)))
        assert [page for page, _ in one.values()] == [page for page, _ in other.values()]
        pairs = ((one[column][1], other[column][1]) for column in one)
        return max(max(abs(a.llx - b.llx), abs(a.lly - b.lly)) for a, b in pairs)

    assert shifts("fixed") < 0.1 < 3 < shifts("fitted")


def test_a_copy_of_the_released_templates_is_fitted_too():
    [pdf] = fitted([drawn("gradient-boosting-step")], replace(FITTED, templates=RELEASED))
    assert "continued" in texts(pdf)[1][:60]


def test_large_print_keeps_a_formula_sheet_together():
    design = replace(FITTED, large_print=True, formulas="sheet")
    last = texts(fitted([drawn("cuped", "cohen-kappa", "hoeffding-bound")], design)[0])[-1]
    assert all(each in last for each in ("Formula sheet", "CUPED", "kappa", "Hoeffding"))


def test_exercises_in_another_order_take_as_many_pages():
    paper = drawn("xgboost-split-gain", "cohen-kappa")
    turned = replace(paper, slots=paper.slots[::-1], exercises=paper.exercises[::-1])
    header = ManifestHeader(1, "", "", "", FITTED, {}, paper.slots)

    def counts(*papers):
        stored = [*map(StoredPaper.of, papers)]
        with workers_for(1, 1, None) as workers:
            plans = PagePlans(Manifest(header, stored), workers)
            plans.prepare(stored, may_change=False)
        return [plans.of(each.header).count for each in stored]

    alone = counts(paper) + counts(turned)
    assert min(alone) < max(alone)
    assert counts(paper, turned) == [max(alone)] * 2
