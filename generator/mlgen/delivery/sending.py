"""Carrying out a plan, with each step noted so that a rerun misses and repeats nobody."""

from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime

from msgspec.structs import replace

from mlgen.assignment.deliveries import Attempt, DeliveryRecord
from mlgen.assignment.folder import locked
from mlgen.delivery.planning import SendPlan, folder_state
from mlgen.delivery.routes import Delivery, FileRoute, NetworkRoute, RefusedError, UncertainError
from mlgen.model.paper import Student
from mlgen.support.errors import MlgenError
from mlgen.support.workers import Progress


@dataclass
class SendResult:
    sent: list[Student] = field(default_factory=list)
    # By the reason.
    failed: dict[str, list[Student]] = field(default_factory=lambda: defaultdict(list))
    # What the instructor must do with the files that were written.
    next_steps: list[str] = field(default_factory=list)


class Stopped(KeyboardInterrupt):
    """Ctrl-C, with what had been done by then."""

    def __init__(self, result: SendResult) -> None:
        self.result = result


def carry_out(plan: SendPlan, progress: Progress | None) -> SendResult:
    result, route = SendResult(), plan.route
    with locked(plan.folder):
        if folder_state(plan.folder) != plan.state:
            raise MlgenError(f"{plan.folder} has changed meanwhile. Run this again.")
        record = DeliveryRecord(plan.folder)
        if route.settings:
            record.remember(route.name, route.settings)
        if isinstance(route, FileRoute) and plan.deliveries:
            result.next_steps = route.write(plan.deliveries)
            for each in plan.deliveries:
                record.add(replace(_attempt(route.name, each), state="sent"))
                result.sent.append(each.student)
        elif isinstance(route, NetworkRoute):
            try:
                with closing(route):
                    _send_all(route, plan.deliveries, record, result, progress)
            except KeyboardInterrupt:
                raise Stopped(result) from None
    return result


def _send_all(
    route: NetworkRoute,
    deliveries: list[Delivery],
    record: DeliveryRecord,
    result: SendResult,
    progress: Progress | None,
) -> None:
    shown = progress(deliveries, "Sending", len(deliveries)) if progress else deliveries
    for place, each in enumerate(shown):
        try:
            _send(route, each, record)
            result.sent.append(each.student)
        except (RefusedError, UncertainError) as why:
            result.failed[str(why)].append(each.student)
        except MlgenError as why:
            result.failed[str(why)] += [rest.student for rest in deliveries[place:]]
            return


def _send(route: NetworkRoute, delivery: Delivery, record: DeliveryRecord) -> None:
    attempt, begun = _attempt(route.name, delivery), []

    def begin(reference: str) -> None:
        begun.append(replace(attempt, reference=reference))
        record.add(begun[-1])

    try:
        route.deliver(delivery, begin)
    except (RefusedError, MlgenError):
        if begun:
            record.add(replace(begun[-1], state="failed"))
        raise
    record.add(replace(begun[-1], state="sent"))


def _attempt(route: str, delivery: Delivery) -> Attempt:
    about = delivery.student.id, route, delivery.destination, delivery.contents, delivery.version
    return Attempt(datetime.now(UTC), "started", *about)
