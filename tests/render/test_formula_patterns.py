import random
import re

import pytest

from mlgen.render.formula_patterns import Patterns
from mlgen.render.formulas import laid_out

SHARED = [
    r"{}= \frac{#.## - 0.#}{1 - #.###} \approx ##.#",
    r"x_{12}^{3} + (-#.#)^{2} + 10^2 = #\,###\text{, or ##\%}",
    r"\begin{pmatrix} # & -#.# \\ ## & # \end{pmatrix}",
    r"\max(#,\ #.#) \le \left\lceil ## \right\rceil",
]
OTHERS = [
    r"\sqrt{#.##} + #.#^{2} + e^{-#.##} + ##^#",
    r"\overset{#}{##} + \binom{##}{#} + \sum_{i=#}^{##} #",
    r"\left(\frac{#}{##}\right)^{#} \mathbf{##} \phantom{#} \hspace{#em} #",
    r"\frac#{#} + \log_# ## + \overline{#.#} + \boxed{#} + \underbrace{# + #}_{#}",
    r"\frac{\frac{#}{#}}{#} + {#}^{2} + #,### + #!",
]


def filled(pattern):
    chance = random.Random(1)
    return [re.sub("#", lambda _: chance.choice("0123456789"), pattern) for _ in range(25)]


@pytest.mark.parametrize("display", [True, False])
@pytest.mark.parametrize("pattern", SHARED + OTHERS)
def test_a_formula_is_as_mathra_would_set_it(pattern, display):
    patterns = Patterns(laid_out)
    for tex in filled(pattern):
        assert patterns.layout(tex, display) == laid_out(tex, display), tex


@pytest.mark.parametrize("pattern", SHARED)
def test_other_digits_cost_no_layout(pattern):
    calls = []
    patterns = Patterns(lambda *each: calls.append(each) or laid_out(*each))
    calls.clear()
    for tex in filled(pattern):
        patterns.layout(tex, True)
    assert len(calls) == 2
