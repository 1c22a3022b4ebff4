from families.reference.cases import Mapping

MAPPING = Mapping(
    figures={"variance_if_independent": lambda s: s.slip("independent", "variance")[0]}
)
