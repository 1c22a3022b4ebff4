"""The people, firm and town of a story. Faker never feeds a number."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from faker import Faker

from mlgen.languages import ENGLISH, load_language
from mlgen.solver.draws import stream_seed


def draw_story_names(*path: str | int, language: str = ENGLISH) -> dict[str, str]:
    style = load_language(language).cast
    fake = _faker(style.locale)
    fake.seed_instance(stream_seed(*path, "cast"))
    avoided = unicodedata.normalize("NFC", style.avoid).split()

    def name(draw: Callable[[], str]) -> str:
        drawn = (unicodedata.normalize("NFC", each) for each in iter(draw, None))
        return next(each for each in drawn if each not in avoided)

    def surname() -> str:
        """Faker writes McKinney as Mckinney."""
        return re.sub(r"(?<=^Mc).", lambda letter: letter[0].upper(), name(fake.last_name))

    person = colleague = name(fake.first_name)
    # Different initials, so that the two are easy to tell apart in a table.
    while colleague[0] == person[0]:
        colleague = name(fake.first_name)
    return {
        "person": person,
        "colleague": colleague,
        "firm": style.firm.format(first=surname(), second=surname()),
        "town": min((surname() for _ in range(3)), key=len)
        + fake.random_element(style.town_endings),
    }


@cache
def _faker(locale: str) -> Faker:
    return Faker(locale, providers=["faker.providers.person"], use_weighting=False)
