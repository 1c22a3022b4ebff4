"""Over all the built-in conclusions, a rule of thumb for tests does about as well as chance."""

import re
from collections import defaultdict
from statistics import mean

from mlgen.checks.conclusions import absolutes, hedges
from mlgen.families.bank import open_bank
from mlgen.questions.conclusion.declared import conclusion_of
from mlgen.questions.registry import CONCLUSION_FILE

FAMILIES = [each for each in open_bank() if not each.is_question_file]


def words(text):
    return set(re.findall(r"[a-z]+", text.lower()))


def count(pattern):
    return lambda text, _: len(re.findall(rf"\b(?:{pattern})\b", text, re.IGNORECASE))


SCORES = {
    "length": lambda text, _: len(text),
    "words": lambda text, _: len(text.split()),
    "hedges": lambda text, _: hedges(text),
    "absolutes": lambda text, _: absolutes(text),
    "shared words": lambda text, options: sum(
        len(words(text) & words(x)) for x in options if x != text
    ),
    "commas": lambda text, _: text.count(","),
    "denials": count("no|not|never|without"),
    "no change": count("same|unchanged|as it is|as they are|keep|kept|leaves?"),
    "rises": count("raises?|raised|more|larger|greater|improves"),
    "fresh data": count("held.out|new|fresh"),
}


def guessing_rates():
    """For each rule, the share that it gets right, if each reading is true half of the time."""
    rates = defaultdict(list)
    for listing in FAMILIES:
        sides = [*map(conclusion_of(listing).texts, (True, False))]
        options = [
            re.sub(r"\{\{.*?\}\}", "item", f"{side['says']['en']} {side[sequel]['en']}")
            for sequel in ("sound", "unsound")
            for side in sides
        ]
        for name, score in SCORES.items():
            scores = [score(text, options) for text in options]
            for pick in (max, min):
                best = pick(scores)
                rates[f"{pick.__name__} {name}"].append(
                    scores[:2].count(best) / scores.count(best) / 2
                )
    return {name: mean(each) for name, each in rates.items()}


def test_every_family_has_a_conclusion():
    assert [each.id for each in FAMILIES if not each.kind_file(CONCLUSION_FILE)] == []


def test_no_rule_is_far_from_one_in_four():
    assert {name: rate for name, rate in guessing_rates().items() if not 0.2 < rate < 0.3} == {}
