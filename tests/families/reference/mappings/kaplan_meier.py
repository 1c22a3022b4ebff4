from families.reference.cases import Mapping

MAPPING = Mapping(
    figures={
        "median": lambda s: float(s.median),
        "survival_squared": lambda s: s.estimate**2,
        "greenwood_variance": lambda s: s.standard_error**2,
    }
)
