from families.reference.cases import Mapping

MAPPING = Mapping(
    figures={
        "first_iterate": lambda s: s.iterates[0],
        "first_loss": lambda s: s.losses[0],
        "last_loss": lambda s: s.losses[-1],
        "last_factor": lambda s: s.factors[-1],
        "strongly_convex": lambda s: "is strongly convex" in s.text,
    }
)
