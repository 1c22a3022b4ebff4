"""Setting an assignment's exercises again from its manifest, as a make-up or in a new term."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mlgen.assignment.accommodations import accommodation_notices
from mlgen.assignment.building import for_exam, paper_notices, recipients_of
from mlgen.assignment.editions import edited_wordings
from mlgen.assignment.folder import Folder
from mlgen.assignment.history import History
from mlgen.assignment.installing import BeforeChange, install
from mlgen.assignment.refusals import refuse_foreign_files
from mlgen.assignment.siblings import Siblings
from mlgen.assignment.staging import Stager
from mlgen.families.bank import Bank
from mlgen.generation.edit_notices import edit_notices
from mlgen.generation.papers import PaperGenerator
from mlgen.model.build_result import BuildResult
from mlgen.model.manifest import Manifest, ManifestHeader
from mlgen.model.paper import Student
from mlgen.planning.plan import Plan
from mlgen.questions.registry import kind_of
from mlgen.support.workers import Progress, workers_for


@dataclass(frozen=True)
class Repeater:
    before_change: BeforeChange
    allow_repeats: bool
    jobs: int
    progress: Progress | None

    def build(
        self,
        path: Path,
        header: ManifestHeader,
        earlier: Manifest | None,
        students: Sequence[Student],
        counts: Plan,
        bank: Bank,
        history: History,
        sittings: Sequence[Manifest],
    ) -> BuildResult:
        """`path` is locked, and holds `earlier`. `counts` has the versions or spares."""
        recipients = list(recipients_of(header.design.kind, counts, students, earlier))
        if header.design.kind == "exam":
            header = for_exam(header, len(recipients), students)
        siblings = Siblings(path, header, is_first_build=False)
        generator = PaperGenerator(
            header, earlier, self.allow_repeats, bank, sittings, siblings.used
        )
        with workers_for(len(recipients), self.jobs, self.progress) as workers:
            manifest = generator.issue(recipients, workers)
            if not earlier:
                refuse_foreign_files(path, manifest, "Move it away.")
            stager = Stager(Folder(path), manifest, workers)
            stager.everything(earlier, is_fresh_start=False)
        result = stager.result
        result.changes = generator.changes
        result.notices += [*paper_notices(manifest), *siblings.notices, *generator.notices]
        result.notices += accommodation_notices(manifest, earlier)
        result.notices += edit_notices(earlier, manifest) if earlier else ()
        if generator.changes.new and (edited := edited_wordings(header, bank)):
            result.notices.append(f"New papers have today's wording of {', '.join(edited)}.")
        result.notices += _same_again(manifest, sittings) if generator.changes.new else ()
        return install(stager, earlier, history, True, self.before_change)


def _same_again(manifest: Manifest, sittings: Sequence[Manifest]) -> Iterator[str]:
    """Names each exercise that those who saw the earlier papers can tell others about."""
    sat = [each for sitting in sittings for x in sitting.paper_headers() for each in x.contents()]
    concepts = []
    for at, slot in enumerate(manifest.header.slots):
        name = f"Exercise {at + 1} ({slot.family})"
        drawn = [paper.header.standard_fingerprints[at] for paper in manifest.current()]
        before = [fingerprint for other, fingerprint in sat if other.family == slot.family]
        if not kind_of(slot).has_numbers:
            concepts.append(f"{at + 1} ({slot.family})")
        elif not drawn[0][0]:
            yield f"{name} draws no numbers, so it is the same question with the same answers."
        else:
            for which, what in enumerate(("numbers", "answers")):
                known = {each[which] for each in before}
                if same := sum(each[which] in known for each in drawn):
                    yield (
                        f"{name} has run out of new {what}: {same} of these papers share theirs "
                        "with another sitting."
                    )
                    break
        if slot.add:
            yield f"{name} has the parts of {slot.add}, whose answers are the same as before."
    if concepts:
        yield (
            "Concept questions are drawn again from the same pools, so some statements may "
            f"return: exercise {', '.join(concepts)}."
        )
