import numpy as np

from families.reference.cases import Mapping

MAPPING = Mapping(
    figures={
        "pseudo_inverse_times_determinant": lambda s: (
            np.array(s.pseudo_inverse) * s.determinant
        ).tolist()
    }
)
