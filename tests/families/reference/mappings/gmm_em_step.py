from families.reference.cases import Mapping

MAPPING = Mapping(figures={"log_odds_second": lambda s: [-first for first in s.log_odds]})
