import numpy as np

from families.reference.cases import Mapping

MAPPING = Mapping(
    figures={
        "marginal_contributions": lambda s: np.reshape(
            s.first_contributions + s.other_contributions, (len(s.shapley_values), -1)
        ).tolist(),
    }
)
