from families.reference.cases import Mapping

MAPPING = Mapping(
    givens=lambda given: {"margin": 200, "retention": 0.8, "discount_rate": 0.01} | given
)
