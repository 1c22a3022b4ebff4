"""A first family or question file to edit, or a built-in family's wording to reword."""

import re
from pathlib import Path

from mlgen.families.bank import CONCEPTS, announced, open_bank, own_place
from mlgen.families.listing import as_id
from mlgen.support.errors import MlgenError
from mlgen.support.locations import TEMPLATES
from mlgen.support.outputs import Output

_NAME = re.compile(r"[a-z][a-z0-9-]{0,59}")


def start_family(typed: str, root: Path) -> Path:
    topic, _, family_id = as_id(typed).replace("\\", "/").strip("/").partition("/")
    if not (_NAME.fullmatch(topic) and _NAME.fullmatch(family_id)) or topic in ("all", CONCEPTS):
        raise MlgenError(
            "Name the family as TOPIC/FAMILY, such as stats/paired-t-test. Each is up to 60 "
            f"letters, digits and hyphens, and the topic is not 'all' or '{CONCEPTS}'."
        )
    folder = _folder(root, topic, family_id)
    if taken := own_place(root, family_id) or (any(folder.glob("*")) and folder):
        raise MlgenError(f"{taken} exists already. Choose another name.")
    for source in (TEMPLATES / "starter" / "family").glob("*.*"):
        Output(folder / source.name).write(source.read_bytes())
    if family_id in (built_in := open_bank()) or family_id in built_in.pool_files:
        announced(open_bank([root]))
    return folder


def start_question(typed: str) -> Path:
    path = Path(typed if Path(typed).suffix else f"{typed}.md")
    if path.suffix.lower() != ".md" or not Path(typed).name or typed.endswith(("/", "\\")):
        raise MlgenError("Name a file that ends in .md, such as questions/delivery.md.")
    Output(path).write((TEMPLATES / "starter" / "question.md").read_bytes())
    return path


def start_rewording(typed: str, root: Path, language: str) -> Path:
    listing = open_bank().find(typed.replace("\\", "/").rpartition("/")[2])
    if listing.is_question_file:
        source = listing.wording_path(language)
        raise MlgenError(f"{listing.id} is a question file. To reword it, edit a copy of {source}.")
    if taken := own_place(root, listing.id):
        raise MlgenError(f"{taken} takes the place of the built-in {listing.id}. Edit it instead.")
    target = _folder(root, listing.topic, listing.id) / f"{language}.md"
    Output(target).write(listing.wording_path(language).read_bytes())
    return target


def _folder(root: Path, topic: str, family_id: str) -> Path:
    return root / topic.replace("-", "_") / family_id.replace("-", "_")
