from families.reference.cases import Mapping
from mlgen.solver.numbers import round_places

# The case quotes whole percentages.
MAPPING = Mapping(
    figures={"change_percent": lambda s: [int(round_places(each, 0)) for each in s.change_percent]}
)
