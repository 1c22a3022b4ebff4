"""Whether an expression follows from a student's own earlier ones."""

from collections.abc import Mapping

from mlgen.expressions.comparing import Likeness, likeness
from mlgen.expressions.parsing import parsed
from mlgen.expressions.records import ExpressionRules, Follows
from mlgen.expressions.tree import ONE, ZERO, Tree, names_in, substituted

# In the operands u and v, and their derivatives U and V.
_DERIVATIVES = {
    "+": "U + V",
    "-": "U - V",
    "minus": "-U",
    "*": "U*v + u*V",
    "/": "(U*v - u*V)/v^2",
    "^": "u^v*(V*ln(u) + v*U/u)",
    "constant power": "v*u^(v - 1)*U",
    "abs": "U*u/abs(u)",
    "sqrt": "U/(2*sqrt(u))",
    "exp": "U*exp(u)",
    "sigmoid": "U*sigmoid(u)*sigmoid(-u)",
    "ln": "U/u",
    "log2": "U/(u*ln(2))",
    "log10": "U/(u*ln(10))",
    "sin": "U*cos(u)",
    "cos": "-U*sin(u)",
    "tan": "U/cos(u)^2",
    "sinh": "U*cosh(u)",
    "cosh": "U*sinh(u)",
    "tanh": "U/cosh(u)^2",
}


def sources(follows: Follows, rules: ExpressionRules, earlier: Mapping[str, object]) -> set[str]:
    """The names of the earlier answers that it uses."""
    texts = (follows.expression, *(text for _, text in follows.where))
    known = (*rules.names, *earlier, *(name for name, _, _ in follows.at))
    used = (names_in(parsed(each, known)) for each in texts)
    return {source for _, source, _ in follows.at}.union(*used) & earlier.keys()


def how_it_follows(
    found: Tree, follows: Follows, rules: ExpressionRules, earlier: Mapping[str, Tree]
) -> Likeness:
    named = {**earlier}

    def read(text: str) -> Tree:
        return in_full(substituted(parsed(text, (*rules.names, *named)), named), rules)

    for name, source, values in follows.at:
        named[name] = substituted(read(source), {symbol: read(text) for symbol, text in values})
    tree, found = read(follows.expression), in_full(found, rules)
    if follows.operation in ("derivative", "optimum"):
        tree = derivative(tree, follows.symbol)
    before = tree
    for name, text in follows.where:
        tree = substituted(tree, {name: read(text)})
    # With nothing to replace, this step would only repeat the earlier one.
    is_value = follows.operation == "value"
    if is_value and follows.where and likeness(before, tree, rules.symbols) == "same":
        return "different"
    if follows.operation in ("value", "derivative"):
        return likeness(tree, found, rules.symbols)
    # Anything is a root of what is always 0.
    if follows.symbol in names_in(found) or likeness(ZERO, tree, rules.symbols) == "same":
        return "different"
    return likeness(ZERO, substituted(tree, {follows.symbol: found}), rules.symbols)


def in_full(tree: Tree, rules: ExpressionRules) -> Tree:
    """With no symbol that is short for an expression."""
    for symbol in reversed(rules.symbols):
        if symbol.means:
            tree = substituted(tree, {symbol.name: parsed(symbol.means, rules.names)})
    return tree


def derivative(tree: Tree, name: str) -> Tree:
    if name not in names_in(tree):
        return ZERO
    if tree[0] == "symbol":
        return ONE
    rule = "constant power" if tree[0] == "^" and name not in names_in(tree[2]) else tree[0]
    values = dict(zip("uv", tree[1:], strict=False))
    values |= {key.upper(): derivative(each, name) for key, each in values.items()}
    return substituted(parsed(_DERIVATIVES[rule], tuple("uvUV")), values)
