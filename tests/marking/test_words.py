import pytest

from mlgen.marking.reading import read_answer
from mlgen.model.acceptance import accepts
from mlgen.model.exercise import Blank

# The key's spellings, then what is right, what goes to review, and what is wrong.
WORDS = [
    (
        "overfitting|high variance",
        'Overfitting| OVER-FITTING. |over fitting|"overfitting".|“overfitting.”|a high-variance',
        "overfiting|overfittnig|overfit|it is overfitting|not overfitting|hgh varaince",
        "underfitting|under-fitting|fitting|high bias|variance",
    ),
    ("supervised", "Supervised", "superviced|supervised learning", "unsupervised"),
    ("the median", "median|The Median|a median", "medians|meidan|mean or median", "mean|mode"),
    ("matrix", "a matrix", "matrices", "vector"),
    ("bias", "bias", "biases|bais", "variance"),
    ("L1", "l1|L-1|L 1", "L1 norm", "L2"),
    ("a priori", "apriori|A priori", "a priory", "a posteriori"),
    ("-1", "−1", "", "1"),
    ("A*", "a*", "", "A"),
    ("`argmax`", "argmax|`arg max`", "np.argmax", "max"),
    ("Bayes' rule", "bayes rule|Bayes’ rule", "Bayes's rule|Bayes", "chain rule"),
    ("skip", "Skip", "", "dense"),
    ("মধ্যমা", "মধ্যমা।", "মধ্যম", "গড়"),
]


def verdict(typed, spellings):
    first, *others = spellings.split("|")
    blank = Blank("word", "", first, 0, first, also=others)
    reading = read_answer(typed, blank)
    if reading.value is None:
        return "review" if reading.doubt else "unanswered"
    return "right" if accepts(blank, reading.value) else "wrong"


@pytest.mark.parametrize(("spellings", "right", "review", "wrong"), WORDS)
def test_a_word_is_right_near_or_wrong(spellings, right, review, wrong):
    groups = {"right": right, "review": review, "wrong": wrong, "unanswered": "-|idk|?|n/a| "}
    expected = {typed: name for name, each in groups.items() for typed in each.split("|") if typed}
    assert {typed: verdict(typed, spellings) for typed in expected} == expected
