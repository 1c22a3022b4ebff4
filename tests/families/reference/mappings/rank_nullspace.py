from families.reference.cases import Mapping

MAPPING = Mapping(figures={"gram_singular": lambda s: r"A^\top A$ is singular" in s.text})
