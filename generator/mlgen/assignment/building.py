"""Making an exam or homework: check the folder, draw the papers, and print what is missing."""

from collections.abc import Callable, Iterator, Sequence
from string import ascii_uppercase

from msgspec.structs import replace

from mlgen.assignment import refusals
from mlgen.assignment.accommodations import accommodation_notices
from mlgen.assignment.avoided_numbers import avoiding_notices
from mlgen.assignment.editions import edition_notices
from mlgen.assignment.folder import Folder, locked, removed_if_refused
from mlgen.assignment.installing import BeforeChange, install
from mlgen.assignment.make_ups import make_ups_in, outdated_notices
from mlgen.assignment.manifest_file import read_manifest
from mlgen.assignment.reconcile import first_header, next_header, started_afresh
from mlgen.assignment.request import BuildRequest
from mlgen.assignment.siblings import Siblings
from mlgen.assignment.sources import source_of
from mlgen.assignment.staging import Stager
from mlgen.generation.edit_notices import edit_notices
from mlgen.generation.notices import format_notices, language_notices, repeat_notices, time_notices
from mlgen.generation.papers import PaperGenerator, Recipient
from mlgen.generation.shuffling import shuffle_notices
from mlgen.model.build_result import BuildResult
from mlgen.model.manifest import FILE_NAME, Manifest, ManifestHeader
from mlgen.model.paper import AssignmentKind, PageSettings, Role, Student
from mlgen.planning.conclusions import conclusion_notices
from mlgen.planning.plan import Plan
from mlgen.questions.omitting.faults import omission_notices
from mlgen.render.engine import load_renderer
from mlgen.roster import recognised
from mlgen.support.errors import MlgenError
from mlgen.support.workers import workers_for


def build(
    request: BuildRequest,
    students: Sequence[Student],
    before_change: BeforeChange,
    check_design: Callable[[PageSettings], None] | None = None,
) -> BuildResult:
    path, options = request.folder, request.options
    first = None if (path / FILE_NAME).exists() else first_header(request)
    with removed_if_refused(path), locked(path) as notices:
        folder, found = Folder(path), _found_manifest(request)
        earlier = None if options.force else found
        if earlier:
            header, history = next_header(request, folder, earlier)
        else:
            header = first or first_header(request)
            history = started_afresh(request, folder, header, found)
        if check_design:
            check_design(header.design)
        recipients = list(recipients_of(request.kind, request.plan, students, earlier))
        if request.kind == "exam":
            header = for_exam(header, len(recipients), students)
        bank = request.bank.for_assignment(earlier)
        own = bank.own_ids & {slot.family for slot in header.slots}
        header = replace(header, own=sorted(own.union(header.own)))
        make_ups = make_ups_in(path, header) if earlier else {}
        siblings = Siblings(path, header, is_first_build=not earlier)
        generator = PaperGenerator(
            header, earlier, options.allow_repeats, bank, [*make_ups.values()], siblings.used
        )
        with workers_for(len(recipients), options.jobs, options.progress) as workers:
            manifest = generator.issue(recipients, workers, load_renderer)
            if earlier:
                refusals.refuse_redraw_left_in(request, history, earlier, manifest)
            elif not options.force:
                advice = "Choose another --out, or add --force to replace it."
                refusals.refuse_foreign_files(path, manifest, advice)
            if earlier and not options.allow_repeats:
                refusals.refuse_late_avoid(request, earlier, manifest)
                if generator.changes.new or generator.changes.updated:
                    refusals.refuse_unread_assignments(header)
            if earlier and generator.changes.updated and header.slots != earlier.header.slots:
                manifest.header = replace(header, page_plans={})
            stager = Stager(folder, manifest, workers)
            may_replan = options.update or _has_new_heading(earlier, header)
            stager.everything(found, is_fresh_start=options.force, may_replan=may_replan)
        stager.result.changes = generator.changes
        stager.result.notices[:0] = [
            *notices,
            *bank.notices,
            *paper_notices(manifest, request.redraw),
        ]
        stager.result.notices += accommodation_notices(manifest, earlier)
        stager.result.notices += [*siblings.notices, *generator.notices]
        stager.result.notices += outdated_notices(path, header, make_ups)
        stager.result.notices += format_notices(header.slots, request.plan.format)
        stager.result.notices += conclusion_notices(header.slots, request.plan.conclude, bank)
        stager.result.notices += omission_notices(header, bank)
        edits = edit_notices(earlier, manifest) if earlier else ()
        stager.result.notices += dict.fromkeys([*edits, *edition_notices(request, header, bank)])
        history = replace(history, redrawn=request.redraw, source=source_of(request))
        history = history if earlier else replace(history, beside=siblings.counted)
        return install(stager, earlier, history, True, before_change)


def _has_new_heading(earlier: Manifest | None, header: ManifestHeader) -> bool:
    """Then every paper is printed again anyway. A second version is no reason to."""
    before = earlier.header.design if earlier else header.design
    return replace(before, shows_versions=header.design.shows_versions) != header.design


def _found_manifest(request: BuildRequest) -> Manifest | None:
    try:
        return read_manifest(request.folder) if (request.folder / FILE_NAME).exists() else None
    except MlgenError:
        if request.options.force:  # which sets it aside unread
            return None
        raise


def recipients_of(
    kind: AssignmentKind, plan: Plan, students: Sequence[Student], earlier: Manifest | None
) -> Iterator[Recipient]:
    def issued(role: Role) -> int:
        return sum(paper.header.role == role for paper in earlier.current()) if earlier else 0

    if kind == "exam":
        for letter in ascii_uppercase[: plan.versions or issued("version") or 1]:
            yield "version", Student(letter, None)
        return
    yield from (("student", student) for student in students)
    for number in range(issued("spare") if plan.spares is None else plan.spares):
        yield "spare", Student(f"spare-{number + 1}", None)


def for_exam(header: ManifestHeader, versions: int, students: Sequence[Student]) -> ManifestHeader:
    """Its roster is in order of id, so that the order in the file changes nothing."""
    known = recognised(students, header.roster) if students else header.roster
    roster = sorted(known, key=lambda each: each.order)
    return replace(
        header, design=replace(header.design, shows_versions=versions > 1), roster=roster
    )


def paper_notices(manifest: Manifest, redrawn: Sequence[int] = ()) -> Iterator[str]:
    yield from (*time_notices(manifest), *shuffle_notices(manifest, redrawn))
    yield from (*avoiding_notices(manifest), *repeat_notices(manifest), *language_notices(manifest))
    header = manifest.header
    if any(each.language not in ("", header.design.language) for each in header.roster):
        yield "An exam has one language, set by --lang. The roster's are not used."
