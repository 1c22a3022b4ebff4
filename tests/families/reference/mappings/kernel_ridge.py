from families.reference.cases import Mapping

MAPPING = Mapping(figures={"coefficient_sum": lambda s: sum(s.dual_coefficients)})
