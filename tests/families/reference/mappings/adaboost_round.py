from families.reference.cases import Mapping

MAPPING = Mapping(
    figures={
        "unnormalised_wrong": lambda s: s.unnormalised[s.is_right.index(False)],
        "unnormalised_right": lambda s: s.unnormalised[s.is_right.index(True)],
    }
)
