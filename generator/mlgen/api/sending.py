"""Sending is two steps: a plan for a person to look at, and then `send`. See docs/sending.md."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from mlgen.delivery.options import SendOptions
from mlgen.delivery.settings import Connection, Service, connection_for
from mlgen.support.errors import MlgenError
from mlgen.support.files import Place, Places
from mlgen.support.workers import Progress

if TYPE_CHECKING:
    from mlgen.delivery.canvas.collecting import Collected
    from mlgen.delivery.planning import SendPlan
    from mlgen.delivery.routes import Route
    from mlgen.delivery.sending import SendResult
    from mlgen.model.manifest import Manifest

PER_MINUTE = 30


def find_connection(
    folder: Place,
    service: Service,
    *,
    server: str | None = None,
    course_id: str | None = None,
    assignment: str | None = None,
    user: str | None = None,
    sender: str | None = None,
) -> Connection:
    """Where a token or password would go. Show that to its owner if `is_remembered`."""
    flags = {"course_id": course_id, "assignment": assignment, "user": user, "sender": sender}
    given = {name: value for name, value in flags.items() if value}
    if server and service == "canvas":
        from mlgen.delivery.canvas.assignment import address_parts

        return connection_for(Path(folder), service, address_parts(server) | given)
    return connection_for(Path(folder), service, {"server": server} | given)


def plan_moodle(
    folder: Place,
    worksheet: Place,
    out: Place,
    options: SendOptions,
    *,
    new_assignment: bool = False,
) -> "SendPlan":
    """`new_assignment` accepts a worksheet with none of the participants that the folder knows."""
    from mlgen.delivery.moodle.route import MoodleRoute

    def route(manifest: "Manifest") -> "Route":
        return MoodleRoute(Path(folder), manifest, Path(worksheet), Path(out), new_assignment)

    return _plan(Path(folder), options, route)


def plan_canvas(
    folder: Place, connection: Connection, token: str, options: SendOptions
) -> "SendPlan":
    """This reads from Canvas, and changes nothing there."""
    from mlgen.delivery.canvas.assignment import CanvasAssignment
    from mlgen.delivery.canvas.route import CanvasRoute
    from mlgen.marking.deadlines import read_deadlines

    def route(manifest: "Manifest") -> "Route":
        has_policy = read_deadlines(Path(folder), manifest).rules.penalises
        assignment = CanvasAssignment(connection, token, manifest.header)
        return CanvasRoute(assignment, Path(folder), has_policy)

    return _plan(Path(folder), options, route)


def plan_email(
    folder: Place,
    connection: Connection,
    password: str,
    options: SendOptions,
    per_minute: float = PER_MINUTE,
) -> "SendPlan":
    from mlgen.delivery.mail.smtp import SmtpRoute

    return _plan(Path(folder), options, lambda _: SmtpRoute(connection, password, per_minute))


def plan_eml(folder: Place, connection: Connection, out: Place, options: SendOptions) -> "SendPlan":
    from mlgen.delivery.mail.messages import EmlRoute

    sender = connection.needed("sender")
    return _plan(Path(folder), options, lambda it: EmlRoute(Path(out), sender, it.header.name))


def send(plan: "SendPlan", progress: Progress | None = None) -> "SendResult":
    """A plan is refused once its folder has changed, so it cannot be sent twice."""
    from mlgen.delivery.sending import carry_out

    return carry_out(plan, progress)


def collect_canvas(
    folder: Place,
    connection: Connection,
    token: str,
    *,
    bank: Places = (),
    jobs: int = 1,
    progress: Progress | None = None,
) -> "Collected":
    """Do what `mlgen collect canvas` does: fetch what is new, and mark the class."""
    from mlgen.api.marking import grade
    from mlgen.assignment.deliveries import DeliveryRecord
    from mlgen.assignment.folder import locked
    from mlgen.delivery.canvas.assignment import CanvasAssignment
    from mlgen.delivery.canvas.collecting import fetch_submissions
    from mlgen.marking.issued_papers import IssuedPapers

    path = Path(folder)
    manifest = _manifest(path)
    assignment = CanvasAssignment(connection, token, manifest.header)
    with locked(path), assignment.client.session:
        roster = IssuedPapers(manifest).known
        result = fetch_submissions(assignment, path, roster, progress)
        DeliveryRecord(path).remember("canvas", assignment.settings)
    if result.fetched or result.kept:
        result.marks = grade(path, result.folder, bank=bank, jobs=jobs, progress=progress)
    return result


def _manifest(folder: Path) -> "Manifest":
    from mlgen.assignment.manifest_file import read_manifest

    if not folder.is_dir():
        raise MlgenError(f"{folder} is not a folder. Name one that mlgen built.")
    return read_manifest(folder)


def _plan(folder: Path, options: SendOptions, route: Callable[["Manifest"], "Route"]) -> "SendPlan":
    from mlgen.assignment.folder import locked
    from mlgen.delivery.planning import Planner

    _manifest(folder)  # before the lock leaves anything in a folder that is not mlgen's
    with locked(folder) as notices:
        manifest = _manifest(folder)
        plan = Planner(folder, manifest, options).plan(route(manifest))
    plan.notices[:0] = notices
    return plan
