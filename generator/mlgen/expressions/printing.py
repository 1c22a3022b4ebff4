"""An expression as text that reads back in one way only, and as TeX."""

from collections.abc import Callable, Iterable

from mlgen.expressions.records import Symbol
from mlgen.expressions.tree import Tree, is_leaf

# How tightly each holds together. A function has the next rank, and a leaf the one after.
RANKS = {"+": 1, "-": 1, "minus": 1, "*": 2, "/": 2, "^": 3}
_FUNCTION, _LEAF = 4, 5
_TEX_FUNCTIONS = {"log2": r"\log_{2}", "log10": r"\log_{10}", "sigmoid": r"\mathrm{sigmoid}"}


def as_text(tree: Tree) -> str:
    def side(place: int, least: int) -> str:
        text = as_text(tree[place])
        return f"({text})" if _rank(tree[place]) < least else text

    match tree[0]:
        case "number" | "symbol":
            return str(tree[1])
        case "minus":
            return f"-{side(1, 2)}"
        case "+" | "-":
            return f"{side(1, 1)} {tree[0]} {side(2, 2)}"
        case "*":
            return f"{side(1, 3 if tree[1][0] == '/' else 2)}*{side(2, 3)}"
        case "/":
            return f"{side(1, 2)}/{side(2, 3)}"
        case "^":
            return f"{side(1, _LEAF)}^{side(2, _LEAF)}"
    return f"{tree[0]}({as_text(tree[1])})"


def shape(text: str) -> str:
    """The same for two printed expressions that differ only in order and brackets."""
    return "".join(sorted(each for each in text if each not in "()*+ "))


def as_tex(tree: Tree, symbols: Iterable[Symbol]) -> str:
    letters = {"pi": r"\pi"} | {each.name: each.tex for each in symbols}

    def tex(node: Tree, least: int = 0) -> str:
        if is_leaf(node):
            return str(letters.get(node[1], node[1]) if node[0] == "symbol" else _number(node[1]))
        return _bracketed(_operation(node, tex)) if _rank(node) < least else _operation(node, tex)

    return tex(tree)


def _operation(tree: Tree, tex: Callable[..., str]) -> str:
    name, first, last = tree[0], tree[1], tree[-1]
    match name:
        case "minus":
            return f"-{tex(first, 2)}"
        case "+" | "-":
            return f"{tex(first)} {name} {tex(last, 2)}"
        case "*":
            right = tex(last, 2)
            joint = (
                r" \cdot " if right[0] in "0123456789." or right.startswith(r"\dfrac") else r"\,"
            )
            return tex(first, 2) + joint + right
        case "/":
            return rf"\dfrac{{{_small(tex(first))}}}{{{_small(tex(last))}}}"
        case "^":
            return f"{tex(first, _LEAF)}^{{{_small(tex(last))}}}"
        case "sqrt":
            return rf"\sqrt{{{tex(first)}}}"
        case "abs":
            return rf"\left|{tex(first)}\right|"
    return _TEX_FUNCTIONS.get(name, f"\\{name}") + _bracketed(tex(first))


def _small(tex: str) -> str:
    return tex.replace(r"\dfrac", r"\frac")


def _bracketed(tex: str) -> str:
    return rf"\left({tex}\right)" if "frac{" in tex else f"({tex})"


def _number(text: str) -> str:
    digits, _, power = text.lower().partition("e")
    return rf"({digits} \times 10^{{{int(power)}}})" if power else digits


def _rank(tree: Tree) -> int:
    return _LEAF if is_leaf(tree) else RANKS.get(tree[0], _FUNCTION)
