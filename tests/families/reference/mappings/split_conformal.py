from families.reference.cases import Mapping

MAPPING = Mapping(figures={"interval": lambda s: [s.lower, s.upper]})
