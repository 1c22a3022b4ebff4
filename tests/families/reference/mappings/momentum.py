from families.reference.cases import Mapping

# The objective x**2 is the default curvature and centre.
MAPPING = Mapping(
    givens=lambda given: {name: value for name, value in given.items() if name != "objective"}
)
