from families.reference.cases import Mapping

MAPPING = Mapping(
    # The objective exp(x) - 2*x is the default exposure and count.
    givens=lambda given: {name: value for name, value in given.items() if name != "objective"},
    figures={"convex": lambda s: "is convex" in s.text},
)
