"""A first family for an author to edit, or a built-in family's wording to reword."""

import re
from pathlib import Path

from mlgen.families.bank import CONCEPTS, Bank, as_id
from mlgen.support.errors import MlgenError
from mlgen.support.locations import BUILT_IN_BANK, TEMPLATES
from mlgen.support.outputs import Output

_NAME = re.compile(r"[a-z][a-z0-9-]{0,59}")


def start_family(typed: str, root: Path) -> Path:
    topic, _, family_id = as_id(typed).replace("\\", "/").strip("/").partition("/")
    if not (_NAME.fullmatch(topic) and _NAME.fullmatch(family_id)) or topic in ("all", CONCEPTS):
        raise MlgenError(
            "Name the family as TOPIC/FAMILY, such as stats/paired-t-test. Each is up to 60 "
            f"letters, digits and hyphens, and the topic is not 'all' or '{CONCEPTS}'."
        )
    if family_id in Bank([BUILT_IN_BANK]):
        raise MlgenError(
            f"{family_id} is a built-in family. Choose another name, or add --reword to change "
            "only its words."
        )
    if family_id in (own := Bank([root])):
        raise MlgenError(f"{own.find(family_id).folder} exists already. Choose another name.")
    folder = _new_folder(root, topic, family_id)
    for source in (TEMPLATES / "starter" / "family").glob("*.*"):
        Output(folder / source.name).write(source.read_bytes())
    return folder


def start_rewording(typed: str, root: Path, language: str) -> Path:
    listing = Bank([BUILT_IN_BANK]).find(typed.replace("\\", "/").rpartition("/")[2])
    target = _folder(root, listing.topic, listing.id) / f"{language}.md"
    Output(target).write(listing.wording_path(language).read_bytes())
    return target


def _new_folder(root: Path, topic: str, family_id: str) -> Path:
    folder = _folder(root, topic, family_id)
    if folder.is_dir() and any(folder.iterdir()):
        raise MlgenError(f"{folder} exists already. Choose another name.")
    return folder


def _folder(root: Path, topic: str, family_id: str) -> Path:
    return root / topic.replace("-", "_") / family_id.replace("-", "_")
