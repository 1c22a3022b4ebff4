from families.reference.cases import Mapping

# The case quotes a whole percentage.
MAPPING = Mapping(
    figures={"largest_squared_share_percent": lambda s: round(100 * s.largest_squared_share)}
)
