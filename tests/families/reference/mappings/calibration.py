from families.reference.cases import Mapping

MAPPING = Mapping(
    givens=lambda given: {"probabilities": [0.2, 0.8], "labels": [0, 1], "bins": 2} | given,
    figures={"probabilities": lambda s: s.scaled},
)
