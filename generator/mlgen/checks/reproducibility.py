"""The same seed gives the same exercises and the same PDF bytes in another process."""

from hashlib import sha256

import msgspec

from mlgen.families.family import Family
from mlgen.families.single_exercise import seeded_exercise
from mlgen.model.paper import PageSettings, preview_paper
from mlgen.questions.views import paper_view
from mlgen.render.documents import key_pdf, paper_pdf

_EXERCISES = 10


def fingerprint(family: Family) -> dict[str, str]:
    """Digests of some exercises, and of the first one's paper and key."""
    exercises = [seeded_exercise(family, str(seed)) for seed in range(_EXERCISES)]
    paper = preview_paper(exercises[:1])
    made = {
        "exercises": msgspec.json.encode(exercises),
        "paper": paper_pdf(paper_view(paper), PageSettings()),
        "key": key_pdf(paper, PageSettings()),
    }
    return {name: sha256(content).hexdigest() for name, content in made.items()}
