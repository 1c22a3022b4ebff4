"""The people, firm and town of a story. Faker never feeds a number."""

import re
from functools import cache

from faker import Faker

from mlgen.core.draws import stream_seed


def draw_cast(*path: str | int) -> dict[str, str]:
    fake = _faker()
    fake.seed_instance(stream_seed(*path, "cast"))
    person = colleague = fake.first_name()
    # Different initials, so that the two are easy to tell apart in a table.
    while colleague[0] == person[0]:
        colleague = fake.first_name()
    return {
        "person": person,
        "colleague": colleague,
        "firm": f"{_surname(fake)} & {_surname(fake)}",
        "town": min((_surname(fake) for _ in range(3)), key=len)
        + fake.random_element(("ton", "ville", "bury", "field", "port")),
    }


def _surname(fake: Faker) -> str:
    """Faker writes McKinney as Mckinney."""
    return re.sub(r"(?<=^Mc).", lambda letter: letter[0].upper(), fake.last_name())


@cache
def _faker() -> Faker:
    return Faker("en_US", providers=["faker.providers.person"], use_weighting=False)
