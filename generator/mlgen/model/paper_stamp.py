"""How a fillable PDF names its paper. Students' files hold these words, so never change them.

A code is drawn from the assignment's seed and name, so it tells the assignment too.
"""

import re

_STAMP = re.compile(r"mlgen paper (\w{1,20})")


def stamp(code: str) -> str:
    return f"mlgen paper {code}"


def stamped_codes(text: str) -> set[str]:
    return set(_STAMP.findall(text))
