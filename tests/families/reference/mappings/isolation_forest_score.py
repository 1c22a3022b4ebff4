import re

from families.reference.cases import Mapping

MAPPING = Mapping(
    figures={
        "euler_constant": lambda s: s.harmonic_approximation - s.log_term,
        "twice_harmonic": lambda s: s.normaliser + s.correction,
        "score_at_normaliser": lambda s: float(re.search(r"length scores ([\d.]+),", s.text)[1]),
    }
)
