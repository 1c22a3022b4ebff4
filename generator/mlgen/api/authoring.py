"""For those who write families and question files: starting one, and checking them."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mlgen.families.derivations import Derivation
from mlgen.families.listing import as_id
from mlgen.families.starter import start_family, start_question, start_rewording
from mlgen.languages import ENGLISH, load_language
from mlgen.planning import plan
from mlgen.support.errors import MlgenError

if TYPE_CHECKING:
    from mlgen.checks.one_family import Report


class Started(NamedTuple):
    path: Path
    family: str
    language: str


class Checks(NamedTuple):
    """Each family, pool or question file is checked as its report is read."""

    families: int
    reports: "Iterator[Report]"


def new_family(
    name: str | None,
    bank: Path | None,
    *,
    question: bool = False,
    reword: bool = False,
    lang: str | None = None,
) -> Started:
    if question:
        if bank or reword or lang:
            raise MlgenError("--question takes only a file's name. Leave out the other options.")
        path = start_question(name or "question.md")
        return Started(path, path.as_posix(), ENGLISH)
    if not (name and bank):
        raise MlgenError(
            "Give a family's TOPIC/FAMILY and --bank FOLDER. For a question file, add --question."
        )
    language = load_language(lang).code
    made = start_rewording(name, bank, language) if reword else start_family(name, bank)
    return Started(made, as_id((made.parent if reword else made).name), language)


def check_bank(
    names: Sequence[str] = (),
    *,
    topics: Sequence[str] = (),
    families: Sequence[str] = (),
    variants: int,
    bank: Sequence[Path] = (),
    lang: str | None = None,
    jobs: int = 1,
) -> Checks:
    from mlgen.checks.many_families import check_families, check_pool, things_to_check
    from mlgen.checks.question_file import check_question
    from mlgen.planning.typed_questions import question_paths

    paths = {name: question_paths(name) for name in names}
    files = dict.fromkeys(path for found in paths.values() for path in found)
    named = [*plan.names([name for name in names if not paths[name]]), *families]
    of_files = (check_question(path, variants) for path in files)
    if files and not (named or topics or bank):
        return Checks(len(files), of_files)
    listings, pools = things_to_check(bank, topics, named, lang)
    derived = (check_question(each, variants) for each in listings if isinstance(each, Derivation))
    solved = check_families([x for x in listings if not x.is_question_file], variants, jobs)
    reports = chain(of_files, solved, derived, map(check_pool, pools))
    return Checks(len(listings) + len(files), reports)
