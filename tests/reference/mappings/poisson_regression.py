from mlgen.core.numbers import round_places
from reference.cases import Mapping

# The case quotes whole percentages.
MAPPING = Mapping(
    figures={"change_percent": lambda s: [int(round_places(each, 0)) for each in s.change_percent]}
)
