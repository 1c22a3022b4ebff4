import re

import msgspec
import pypdfium2
import pytest
from msgspec.structs import replace

from helpers.fitted_pages import texts
from helpers.papers import CONCEPTS, RELEASED, paper_of
from mlgen.families.bank import open_bank
from mlgen.model.paper import PageSettings, Slot
from mlgen.questions.registry import FORMATS, has_format
from mlgen.questions.views import exercise_view, paper_view
from mlgen.render.documents import key_pdf, paper_pdf
from mlgen.support.errors import MlgenError

SECRET = {"answer", "tolerance", "bounds", "shown", "slips", "slip", "number", "working", "steps"}
SECRET |= {"closing", "lesson", "given", "fingerprints"}
PAPERS = {
    "worked": [Slot("attention", space=0.5), Slot("cohen-kappa")],
    "mixed": [Slot("attention", space=0.5), Slot("two-proportion-z-test"), *CONCEPTS],
    "choice": [Slot("attention", format="choice"), Slot("cohen-kappa", format="choice")],
    "quick": [Slot("cohen-kappa", format="quick"), Slot("attention", format="quick")],
    "concepts": CONCEPTS,
}


def field_names(value):
    if isinstance(value, dict):
        return {*value, *field_names([*value.values()])}
    return set().union(*map(field_names, value)) if isinstance(value, list | tuple) else set()


def pixels(pdf):
    return [page.render().to_pil().tobytes() for page in pypdfium2.PdfDocument(pdf)]


def with_other_answers(paper):
    def other(value):
        return [*map(other, value)] if isinstance(value, list) else "other"

    def changed(part):
        blanks = [replace(b, answer=other(b.answer), tolerance=9, shown="x") for b in part.blanks]
        return replace(part, blanks=blanks, answer="other", tolerance=9, slips=[])

    exercises = [
        replace(each, parts=[*map(changed, each.parts)], given={}, steps=[], lesson="", closing=[])
        for each in paper.exercises
    ]
    return replace(paper, exercises=exercises, fingerprints=[])


@pytest.mark.parametrize("style", [*FORMATS, "concept"])
def test_a_view_has_no_secret_field_and_does_not_change_with_the_answers(style):
    families = [
        Slot(listing.id, format=style) for listing in open_bank() if has_format(listing, style)
    ]
    paper = paper_of(CONCEPTS if style == "concept" else families)
    assert {"answer", "given", "fingerprints"} <= field_names(msgspec.to_builtins(paper))
    assert not SECRET & field_names(msgspec.to_builtins(paper_view(paper)))
    assert paper_view(with_other_answers(paper)) == paper_view(paper)


def test_a_paper_with_its_answers_is_not_printed_for_students():
    with pytest.raises(TypeError, match="no answers"):
        paper_pdf(paper_of(CONCEPTS), PageSettings())


def words(pdf):
    """Less the two phrases in which mlgen's own templates differ from the released ones."""
    differing = r"Your answer:|, and give answers to at least three or .*? in full"
    return re.sub(differing, "", " ".join(texts(pdf))).split()


@pytest.mark.parametrize("name", PAPERS)
def test_copies_of_the_released_templates_print_the_same_pages(name):
    """But for the columns' names, and for the spacing of options and written answers."""
    paper = paper_of(PAPERS[name])
    view = replace(paper_view(paper), exercises=[*map(exercise_view, paper.exercises)])
    shipped = {"page.html": '{% extends "mlgen/page.html" %}'}
    old, new = (paper_pdf(view, PageSettings(templates=each)) for each in (RELEASED, shipped))
    seen = pixels if name in ("worked", "quick") else words
    assert seen(old) == seen(new)


def test_a_key_of_ones_own_can_pose_the_questions_too():
    key = """{% import "question.html" as question with context %}{% include "paper_head.html" %}
        {% for exercise in paper.exercises %}{{ question.posed(exercise, 1) }}
        {{ question.boxes(exercise.parts[0], 1) }}{{ exercise.parts[0].answer }}{% endfor %}"""
    paper = paper_of([Slot("cohen-kappa"), CONCEPTS[1]])
    old, new = (
        key_pdf(paper, PageSettings(templates={**each, "key.html": key})) for each in (RELEASED, {})
    )
    assert pixels(old) == pixels(new)


@pytest.mark.parametrize(
    ("asked", "field"),
    [
        ("blank.answer", "answer"),
        ("blank['answer'] ~ ''", "answer"),
        ("part.blanks | map(attribute='answer') | list", "answer"),
        ("blank.shown | inline", "shown"),
        ("blank.tolerance", "tolerance"),
        ("part.answer", "answer"),
        ("part.working | length", "working"),
        ("paper.exercises[0].given", "given"),
        ("paper.fingerprints", "fingerprints"),
    ],
)
def test_a_students_page_that_asks_for_an_answer_is_refused(asked, field):
    page = "{% set part = paper.exercises[0].parts[0] %}{% set blank = part.blanks[0] %}"
    design = PageSettings(templates={"paper.html": page + "{{ " + asked + " }}"})
    with pytest.raises(MlgenError, match=f"paper.html: a student's paper has no '{field}'"):
        paper_pdf(paper_view(paper_of([Slot("cohen-kappa")])), design)
