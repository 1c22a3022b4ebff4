from families.reference.cases import Mapping

MAPPING = Mapping(
    figures={
        "second_discount": lambda s: s.discounts[1],
        "ndcg_with_ideal_from_list": lambda s: s.slip("ideal-from-list", "ndcg"),
    }
)
