import numpy as np

from families.reference.cases import Mapping


def by_split(children):
    return np.reshape(children, (-1, 2)).tolist()


def best_index(s):
    return ord(s.best_split) - ord("A")


MAPPING = Mapping(
    figures={
        "child_gradients": lambda s: by_split(s.child_gradients),
        "child_scores": lambda s: by_split(s.child_scores),
        "left_hessians": lambda s: s.child_hessians[::2],
        "best_right_hessian": lambda s: by_split(s.child_hessians)[best_index(s)][1],
        "best_split_index": best_index,
        "unpenalised_left_weight": lambda s: s.slip("no-lambda", "weights")[0],
    }
)
