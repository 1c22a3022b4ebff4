from families.reference.cases import Mapping

MAPPING = Mapping(figures={"levels_from_second": lambda s: [*s.levels, s.final_level]})
