from families.reference.cases import Mapping

# Each case has one bound, and so the first of each series.
MAPPING = Mapping(
    figures={
        "active": lambda s: s.active[0],
        "solution": lambda s: s.solution[0],
        "multiplier": lambda s: s.multiplier[0],
        "slack": lambda s: s.slack[0],
    }
)
