"""What the page's scripts need in order to read and compare formulas as the marker does."""

import re

from mlgen.expressions import comparing, parsing, tokens
from mlgen.expressions.printing import RANKS
from mlgen.expressions.records import ExpressionRules
from mlgen.expressions.tree import UNDONE
from mlgen.model.exercise import Json


def shared_rules() -> Json:
    return {
        "beforeNormalising": _rewrites(tokens.BEFORE_NORMALISING),
        "rewrites": _rewrites(tokens.REWRITES),
        "signs": tokens.SIGNS,
        "logarithms": parsing.LOGARITHMS,
        "longest": parsing.LONGEST,
        "mostTerms": parsing.MOST_TERMS,
        "deepest": parsing.DEEPEST,
        "mostReadings": parsing.MOST_READINGS,
        "points": comparing.POINTS,
        "fewestPoints": comparing.FEWEST_POINTS,
        "rounding": comparing.ROUNDING,
        "headroom": comparing.HEADROOM,
        "sharp": comparing.SHARP,
        "near": comparing.NEAR,
        "keepsWhole": comparing.KEEPS_WHOLE,
        "ranks": RANKS,
        "undone": UNDONE,
    }


def rules_of_blank(rules: ExpressionRules) -> dict[str, Json]:
    return {
        "names": rules.names,
        "symbols": [
            {"means": parsing.parsed(each.means, rules.names)}
            if each.means
            else {"points": comparing.points_of(each)}
            for each in rules.symbols
        ],
        "pattern": tokens.token_pattern(rules.names).pattern,
        "spellings": tokens.spellings(rules.names),
        "terms": rules.terms,
        "printed": rules.printed,
        "hasOtherLogs": rules.has_other_logs,
    }


def _rewrites(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    def piece(found: re.Match[str]) -> str:
        return {r"\g<0>": "$&", "\\\\": "\\"}.get(found[0], f"${found[0][1]}")

    return [(old, re.sub(r"\\(?:g<0>|[\\\d])", piece, new)) for old, new in pairs]
