import numpy as np

from families.reference.cases import Mapping

MAPPING = Mapping(
    # The objective x**2 is the default curvature and centre.
    givens=lambda given: {name: value for name, value in given.items() if name != "objective"},
    figures={
        "first_bias_factors": lambda s: np.divide(s.first_moments, s.corrected_first_moments),
        "second_bias_factors": lambda s: np.divide(s.second_moments, s.corrected_second_moments),
        "root_corrected_second_moments": lambda s: np.sqrt(s.corrected_second_moments),
        "uncorrected_first_ratio": lambda s: s.uncorrected_first_step / s.given["learning_rate"],
    },
)
