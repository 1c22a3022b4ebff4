"""A source's HTML as a tree that holds only what students saw, with each formula as a <tex>."""

import re
from html import escape, unescape
from string import ascii_lowercase
from urllib.parse import unquote

from bs4 import BeautifulSoup, Tag

from mlgen.importing.source import NotCarriedError, SourceQuestion
from mlgen.importing.text_formats import MATHS, TAG

_DEEPEST = 100
# Some sites have MathJax read single dollar signs. Money has no TeX between them.
_IN_DOLLARS = (
    r"(?<![\w$\\])\$(?:[A-Za-z]|(?=[^$<]{0,300}(?:\\[A-Za-z]|\^|_\{))[^\s$<][^$<]{0,300}(?<!\s))"
    r"\$(?![\w$])"
)
_MATHS_OR_OTHER = re.compile(
    rf"<(?P<raw>pre|code|script|math)\b.*?</(?P=raw)>|<!--.*?-->|</?[A-Za-z][^<>]*>"
    rf"|(?P<tex>{MATHS}|{_IN_DOLLARS})|(?P<sign><(?![!?]))",
    re.DOTALL,
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_LIST_STYLES = {"lower-alpha": "a", "upper-alpha": "A", "lower-roman": "i", "upper-roman": "I"}


def cleaned(html: str, question: SourceQuestion) -> BeautifulSoup:
    tree = BeautifulSoup(f"<body>{_MATHS_OR_OTHER.sub(_marked, html)}</body>", "lxml")
    if any(len([*each.parents]) > _DEEPEST for each in tree.find_all(True)):
        raise NotCarriedError(f"its HTML is nested over {_DEEPEST} deep")
    # Canvas repeats an equation as MathML for screen readers.
    for each in tree.select(".hidden-readable, .MathJax_Preview, head, style"):
        each.extract()
    for each in tree.find_all(True):
        if each.has_attr("hidden") or _HIDDEN.search(str(each.get("style"))):
            question.lose("text that was hidden from students")
            each.extract()
    for each in tree.select("img, math, script"):
        if tex := _tex_of(each):
            each.replace_with(tree.new_tag("tex", attrs={"typed": rf"\({tex}\)"}))
        elif each.name == "script":
            question.lose("a script")
    for each in tree.select("ol"):
        _letter_items(each)
    for each in tree.select("code:has(br), tt"):
        each.name = "pre" if each.br and not each.find_parent("pre") else "code"
    return tree


def _marked(found: re.Match[str]) -> str:
    if not found["tex"]:
        return "&lt;" if found["sign"] else found[0]
    tex = unescape(re.sub(TAG, lambda tag: "\n" * tag[0].startswith("<br"), found["tex"]))
    tex = rf"\({tex[1:-1]}\)" if re.match(r"\$[^$]", tex) else tex
    return f'<tex typed="{escape(tex)}"></tex>'


def _tex_of(element: Tag) -> str:
    if element.name == "script":
        return element.text if str(element.get("type")).startswith("math/tex") else ""
    if element.name == "math":
        if not (typed := element.select_one("annotation[encoding*=tex i]")):
            raise NotCarriedError("it has a formula in MathML, with no TeX")
        return typed.text
    address = str(element.get("src")).partition("/equation_images/")[2].partition("?")[0]
    return str(element.get("data-equation-content") or unquote(unquote(address)))


def _letter_items(listing: Tag) -> None:
    """Markdown only numbers a list, but options may speak of "I and III"."""
    style = str(listing.get("style")).replace("latin", "alpha")
    kind = next((x for name, x in _LIST_STYLES.items() if name in style), str(listing.get("type")))
    if kind not in _LIST_STYLES.values():
        return
    listing.name, start = "div", str(listing.get("start"))
    items = listing.find_all("li", recursive=False)
    for number, item in enumerate(items, int(start) if re.fullmatch("[0-9]{1,2}", start) else 1):
        roman = "x" * (number // 10) + _ROMAN[number % 10]
        mark = roman if kind in "iI" else ascii_lowercase[(number - 1) % 26]
        item.name = "div"
        (item.p or item).insert(0, f"({mark.upper() if kind.isupper() else mark}) ")
