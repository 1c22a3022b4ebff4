"""The quizzes and question banks of Canvas's QTI 1.2."""

from collections.abc import Callable, Collection, Iterator
from functools import partial

from lxml.etree import _Element as Element

from mlgen.importing.canvas_items import ItemReader, setting
from mlgen.importing.source import Found, NotCarriedError, SourceQuestion


def canvas_questions(
    root: Element,
    category: tuple[str, ...],
    picture: Callable[[str], bytes | None],
    is_shuffled: bool,
    banks: Collection[str],
) -> Iterator[Found]:
    """`banks` are the identifiers of those that the export holds."""
    for element in root.iter("item", "sourcebank_ref", "bankentry_item"):
        names = map(_folder, reversed([*element.iterancestors()]))
        path = tuple(filter(None, names)) or category
        if element.tag == "item":
            question = SourceQuestion(element.get("title", ""), path, picture)
            yield question, ItemReader(element, question, is_shuffled).read
        elif (bank := element.get("sourcebank_ref", element.text or "").strip()) not in banks:
            yield SourceQuestion("Questions from a bank", path), partial(_refuse_bank, bank)


def _folder(element: Element) -> str:
    """A quiz, a bank, or a group from which a quiz picks. Groups often share a title."""
    title = setting(element, "bank_title") or element.get("title", "")
    if element.tag in ("assessment", "objectbank"):
        return title
    if element.tag == "section" and element.find("selection_ordering/selection") is not None:
        number = 1 + len(element.xpath("preceding-sibling::section"))
        return f"{number} {title or 'Group'}"
    return ""


def _refuse_bank(bank: str) -> None:
    raise NotCarriedError(f"the bank {bank} is not in this file. Export the whole course")
