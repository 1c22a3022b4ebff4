import numpy as np

from families.reference.cases import Mapping

MAPPING = Mapping(
    figures={
        "child_ginis": lambda s: np.reshape(s.child_ginis, (-1, 2)).tolist(),
        "child_entropies": lambda s: np.reshape(s.child_entropies, (-1, 2)).tolist(),
        "first_split_unweighted_gini": lambda s: s.parent_gini - s.slip("unweighted", "gini")[0],
    }
)
