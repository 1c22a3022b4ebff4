from families.reference.cases import Mapping

MAPPING = Mapping(figures={"posterior_parameters": lambda s: [s.posterior_alpha, s.posterior_beta]})
