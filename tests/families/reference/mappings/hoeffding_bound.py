from families.reference.cases import Mapping

MAPPING = Mapping(
    figures={"xor_separable": lambda s: "no line separates the four points of XOR" not in s.text}
)
