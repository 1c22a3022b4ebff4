from families.reference.cases import Mapping

MAPPING = Mapping(givens=lambda given: {"negatives": 980, "positives": 20} | given)
