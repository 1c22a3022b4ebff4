"""Markdown as wrapped plain text, for a terminal."""

import re
import textwrap
from collections.abc import Sequence

from markdown_it.tree import SyntaxTreeNode

from mlgen.render.formulas import inline_text, linear_text, plain_text
from mlgen.text.parsing import FORMULA, Maths, has_blocks, parsed

_WIDTH = 96


def markdown_text(markdown: str, indent: str = "") -> str:
    width = _WIDTH - len(indent)
    if not has_blocks(markdown):
        return textwrap.indent(textwrap.fill(plain_text(markdown), width), indent)
    tokens, formulas = parsed(markdown, curls_quotes=False)
    return textwrap.indent(_text(SyntaxTreeNode(tokens), formulas, width), indent)


def aligned_columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _text(node: SyntaxTreeNode, formulas: Sequence[Maths], width: int) -> str:
    def inside(parent: SyntaxTreeNode, indent: int = 0, joint: str = "\n\n") -> str:
        return joint.join(
            _text(child, formulas, max(width - indent, 20)) for child in parent.children
        )

    def words(inline: SyntaxTreeNode) -> str:
        return inline_text(inline.to_tokens()[0].children or [], formulas)

    match node.type:
        case "inline":
            lines = words(node).split("\n")
            return "\n".join(textwrap.fill(" ".join(line.split()), width) for line in lines)
        case "fence" | "code_block":
            code = FORMULA.sub(lambda found: linear_text(formulas[int(found[1])].tex), node.content)
            return textwrap.indent(code.expandtabs(4).rstrip(), "    ")
        case "table":
            rows = [row.children for group in node.children for row in group.children]
            return aligned_columns([[" ".join(words(c[0]).split()) for c in row] for row in rows])
        case "bullet_list" | "ordered_list":
            items = []
            for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
                mark = f"{number}. " if node.type == "ordered_list" else "- "
                body = inside(item, len(mark), "\n")
                items.append(mark + re.sub(r"\n(?=.)", "\n" + " " * len(mark), body))
            return "\n".join(items)
        case "blockquote":
            return textwrap.indent(inside(node, 2), "> ")
        case "hr":
            return "-" * 20
    return inside(node)
