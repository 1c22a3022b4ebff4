"""The papers of students with large print or extra time. No other student's paper shows them."""

from collections.abc import Iterator
from datetime import UTC, datetime

from msgspec.structs import replace

from mlgen.languages import ENGLISH, Language, load_language
from mlgen.model.duration import minutes_in
from mlgen.model.extra_time import ExtraTime, read_extra_time
from mlgen.model.manifest import Manifest, StoredPaper
from mlgen.model.marks import some
from mlgen.model.paper import PageSettings, Paper, Student
from mlgen.times.due_times import UnclearTimeError, delayed, read_due, read_zone


def version_for(student: Student, manifest: Manifest) -> StoredPaper:
    """The same whoever else is in the class, and under a corrected id."""
    from mlgen.solver.draws import stream_seed  # imports NumPy, which --help does not need

    first_id = (*student.former_ids, student.id)[0].casefold()
    return max(
        manifest.current(),
        key=lambda paper: stream_seed(manifest.header.seed, first_id, paper.header.student.id),
    )


def named_copies(manifest: Manifest) -> list[tuple[Student, StoredPaper]]:
    """Those who cannot take an exam from the stack, each with their version."""
    design = manifest.header.design
    return [
        (student, version_for(student, manifest))
        for student in manifest.header.roster
        if student.large_print or _time_that_counts(student, design)
    ]


def named_copy(
    version: Paper, student: Student, design: PageSettings
) -> tuple[Paper, PageSettings]:
    """A version as one student's own paper, with its letter in the title."""
    if design.shows_versions:
        language = load_language(version.language)
        title = language.heading(design.title)
        title = language.say("title_with_version", title=title, letter=version.student.id)
        design = replace(design, title=title, shows_versions=False)
    return replace(version, student=student, role="student"), design


def in_own_size(design: PageSettings, student: Student) -> PageSettings:
    """A number of pages that suits the class would not hold one student's large print."""
    is_larger = student.large_print and not design.large_print
    return replace(design, large_print=True, pages=0) if is_larger else design


def own_settings(design: PageSettings, paper: Paper) -> PageSettings:
    """With the large print, duration and due time of the paper's student."""
    student, language = paper.student, load_language(paper.language)
    design = in_own_size(design, student)
    time = _time_that_counts(student, design) or ExtraTime()
    if time.lengthens_exam and _is_timed(design):
        usual = minutes_in(design.duration) if design.duration else paper.minutes
        longer = f"{design.duration} +{_in_words(time.for_exam, language)}"
        design = replace(design, duration=f"{time.lengthened(usual)} minutes" if usual else longer)
    if time.delay and design.due:
        design = _with_later_due(design, time.for_due, language)
    return design


def extra_time_in_words(student: Student, design: PageSettings, language: str) -> str:
    """Empty if they had none on this assignment."""
    time = _time_that_counts(student, design)
    return _in_words(time, load_language(language)) if time else ""


def accommodation_notices(manifest: Manifest, earlier: Manifest | None) -> Iterator[str]:
    design, students = manifest.header.design, _enrolled(manifest)
    if copies := named_copies(manifest):
        listed = [
            student.id + f" (version {paper.header.student.id})" * design.shows_versions
            for student, paper in copies
        ]
        yield f"Print the named copies too, which are not in exam.pdf: {some(listed)}."
    if idle := [s.id for s in students if s.extra_time and not _time_that_counts(s, design)]:
        yield (
            f"The extra time of {some(idle)} changes nothing here. A share or minutes lengthen a "
            "duration, and days or hours move a due time."
        )
    before = {each.id: each for each in _enrolled(earlier)} if earlier else {}
    for field in ("large_print", "extra_time"):
        had = {name for name, student in before.items() if getattr(student, field)}
        if lost := [each.id for each in students if each.id in had and not getattr(each, field)]:
            yield f"This roster no longer gives {field.replace('_', ' ')} to {some(lost)}."


def due_text(due: datetime, has_zone: bool, language: Language) -> str:
    day = f"{due:%A} {due.day} {due:%B %Y}" if language.code == ENGLISH else f"{due:%Y-%m-%d}"
    return language.digits(f"{day}, {due:%H:%M}") + f" ({due.tzinfo})" * has_zone


def _with_later_due(design: PageSettings, delay: ExtraTime, language: Language) -> PageSettings:
    zone = read_zone(design.zone) if design.zone else None
    try:
        usual = read_due(design.due, zone)
    except UnclearTimeError:
        return replace(design, due=f"{design.due} +{_in_words(delay, language)}")
    due, late = delayed(usual.replace(tzinfo=usual.tzinfo or UTC), delay), design.late
    # A cut-off never comes before their own due time.
    if late and late.cutoff_kind == "date" and read_due(late.cutoff, zone or due.tzinfo) < due:
        late = replace(late, cutoff="0")
    return replace(design, due=due_text(due, bool(usual.tzinfo), language), zone="", late=late)


def _enrolled(manifest: Manifest) -> list[Student]:
    own = [paper.header.student for paper in manifest.current() if paper.header.role == "student"]
    return manifest.header.roster + own


def _is_timed(design: PageSettings) -> bool:
    return design.kind == "exam" or bool(design.duration)


def _time_that_counts(student: Student, design: PageSettings) -> ExtraTime | None:
    """One roster serves exams and homework, so some of it may not be for this assignment."""
    time, has_due = read_extra_time(student.extra_time), bool(design.due)
    if not (_is_timed(design) and has_due):
        time = time.for_exam if _is_timed(design) else time.for_due if has_due else ExtraTime()
    return None if time == ExtraTime() else time


def _in_words(time: ExtraTime, language: Language) -> str:
    share = language.digits(f"{round(100 * time.share, 1):g}%")
    spans = {"days": time.days, "hours": time.hours, "minutes": time.minutes}
    said = [language.say(unit, count=count) for unit, count in spans.items() if count]
    return f" {language.say('and')} ".join([share] * bool(time.share) + said)
