from families.reference.cases import Mapping

MAPPING = Mapping(figures={"smallest_margin_names": lambda s: s.tied_by_margin})
