from families.reference.cases import Mapping

MAPPING = Mapping(
    figures={"holm_thresholds_used": lambda s: s.holm_thresholds[: s.holm_rejections + 1]}
)
