from families.reference.cases import Mapping

MAPPING = Mapping(
    figures={"density_without_bandwidth_factor": lambda s: s.slip("no-bandwidth-factor", "density")}
)
