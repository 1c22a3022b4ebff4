from families.reference.cases import Mapping

MAPPING = Mapping(figures={"n": lambda s: len(s.counts)})
