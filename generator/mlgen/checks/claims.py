"""A sentence of the key that asserts something about its variant stands under a condition."""

import re
from collections.abc import Iterator
from pathlib import Path

from jinja2 import nodes

from mlgen.families.wording import BODY, syntax_trees
from mlgen.families.wording_filters import MATHS

# These stand in the text for a printed value, a name or phrase, and all that a condition holds.
_VALUE, _PHRASE, _CONDITIONAL = "\x01", "\x02", "\x03"
_NOT_VALUES = {"story", "person", "colleague", "firm", "town", "loop", "formula"}
_CHECKED_SECTION = re.compile(r"^## (?:lesson|slips|steps) *\n(.*?)(?=^## |\Z)", re.M | re.DOTALL)
_SENTENCE = re.compile(r"(?:^[\w.-]+: *)?(\S.*?)(?:[.?!](?=\s)|(?=\n[\w.\x02-]+:)|\Z)", re.M | re.S)
_THIS_VARIANT = (
    r"\b(?:here|this time|in this (?:case|example|run|sample)|as it happens"
    r"|these (?:data|numbers|results)|this (?:data set|dataset))\b"
)
# A clause goes on past "Here," and takes in a comment such as ", which is better".
_CLAUSE_END = re.compile(r"[;:]\s|(?<!here)(?<!time)(?<!case)(?<!data),\s(?!which|so )", re.I)
_NOTATION = re.compile(
    r"\bhere,? (?:we\b|\$=\$|\$\$ (?:is an? |is the |stands for|means|denotes|\w+ by \$\$))"
    r"|\b(?:as|from|left out|shown|written|used) here\b",
    re.I,
)
_SUPPOSITION = re.compile(r"\b(?:if|when|whenever|unless|whether|until)\b.*", re.I)
_JUDGEMENT = re.compile(
    rf"\b(?:only|just|merely|already|still|barely|fully) (?:from |to |by |about )?\W?{_VALUE}"
    r"|\b(?:higher|lower|larger|smaller|greater|better|worse|enough|close|closer|too \w+"
    r"|rises|rose|falls|fell|grows|grew|shrinks|shrank|drops|raises|lowers|increases|decreases"
    r"|improves|beats|exceeds|outweighs"
    r"|(?:is|are|was|were|lies|stays|ends) (?:well |far |just |very |not )?"
    r"(?:above|below|more|less|high|low|large|small|good|poor|strong|weak|significant))\b",
    re.I,
)


def claim_faults(path: Path) -> Iterator[str]:
    pieces = list(_unconditional(syntax_trees(path)[BODY]))
    text = "".join(piece for piece, _ in pieces)
    lines = [n + piece.count("\n", 0, i) for piece, n in pieces for i in range(len(piece))]
    for section in _CHECKED_SECTION.finditer(text):
        for sentence in _SENTENCE.finditer(text, *section.span(1)):
            if word := _claiming_word(" ".join(sentence[1].split())):
                quoted = " ".join(re.sub("[\x01-\x03]", "...", sentence[1]).split())
                yield (
                    f"{path}, line {lines[sentence.start(1)]}: '{quoted}' says '{word}' of every "
                    "variant; put it under {% if fact.name %}, with work.fact in the solver"
                )


def unconditional_claims(tree: nodes.Template) -> Iterator[str]:
    """The claiming word of each sentence that makes a claim, in a text that has no sections."""
    text = "".join(piece for piece, _ in _unconditional(tree))
    return filter(None, (_claiming_word(each[1]) for each in _SENTENCE.finditer(text)))


def _claiming_word(sentence: str) -> str | None:
    prose = MATHS.sub(_formula_mark, sentence)
    for whole in _CLAUSE_END.split(prose):
        clause = _SUPPOSITION.sub("", whole)
        if _VALUE in clause:
            found = _JUDGEMENT.search(clause)
        elif _CONDITIONAL in prose or _NOTATION.search(clause):
            continue
        else:
            found = re.search(_THIS_VARIANT, clause, re.I)
        if found:
            return found[0].split()[0] if _VALUE in found[0] else found[0]
    return None


def _formula_mark(maths: re.Match[str]) -> str:
    return _VALUE if _VALUE in maths[0] else "$=$" if "=" in maths[0] else "$$"


def _unconditional(node: nodes.Node) -> Iterator[tuple[str, int]]:
    """The text that every variant prints, in pieces, each with its first line."""
    if isinstance(node, nodes.TemplateData):
        yield node.data, node.lineno
    elif isinstance(node, nodes.Template | nodes.Output):
        for child in node.iter_child_nodes():
            yield from _unconditional(child)
    elif isinstance(node, nodes.For) and not node.test:
        for child in node.body:
            yield from _unconditional(child)
    elif isinstance(node, nodes.If | nodes.For | nodes.CondExpr):
        yield _CONDITIONAL + _ending(node), node.lineno
    elif isinstance(node, nodes.Const):
        yield str(node.value), node.lineno
    elif isinstance(node, nodes.Expr):
        used = [node] if isinstance(node, nodes.Name) else node.find_all(nodes.Name)
        names = {each.name for each in used}
        yield _VALUE if names - _NOT_VALUES else _PHRASE, node.lineno


def _ending(condition: nodes.If | nodes.For | nodes.CondExpr) -> str:
    """The full stop or line break with which its first arm ends, if it has one."""
    arm = [condition.expr1] if isinstance(condition, nodes.CondExpr) else condition.body
    text = "".join(piece for each in arm for piece, _ in _unconditional(each))
    words = text.rstrip()
    return ". " * words.endswith((".", "?", "!")) + text[len(words) :]
