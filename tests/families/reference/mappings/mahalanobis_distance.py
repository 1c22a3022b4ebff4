import numpy as np

from families.reference.cases import Mapping

MAPPING = Mapping(
    figures={"inverse_times_determinant": lambda s: (np.array(s.inverse) * s.determinant).tolist()}
)
