import numpy as np

from families.reference.cases import Mapping

MAPPING = Mapping(
    # The model 2*x1 + x1*x2 is the default coefficients.
    givens=lambda given: {name: value for name, value in given.items() if name != "model"},
    figures={
        "ice_values": lambda s: np.reshape(s.ice_values, (-1, len(s.ice_slopes))).tolist(),
    },
)
