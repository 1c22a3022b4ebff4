import numpy as np

from families.reference.cases import Mapping

MAPPING = Mapping(
    figures={
        "penalty_terms": lambda s: s.user_gradient + s.error * np.array(s.given["item_factors"])
    }
)
