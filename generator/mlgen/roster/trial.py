"""An invented class, for trying things out."""

from mlgen.model.paper import Student
from mlgen.roster.reader import MAX_STUDENTS
from mlgen.support.errors import MlgenError


def trial_class(count: int, seed: str | int) -> list[Student]:
    """A larger class with the same seed begins with the same students."""
    from faker import Faker

    from mlgen.solver.draws import stream_seed

    if not 1 <= count <= MAX_STUDENTS:
        raise MlgenError(f"A trial class has from 1 to {MAX_STUDENTS:,} students, not {count:,}.")
    fake = Faker("en_US", providers=["faker.providers.person"], use_weighting=False)
    fake.seed_instance(stream_seed(str(seed), "trial class"))
    return [
        Student(f"S{number:04}", f"{fake.first_name()} {fake.last_name()}")
        for number in range(1, count + 1)
    ]
