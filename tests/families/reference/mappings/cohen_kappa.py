from families.reference.cases import Mapping

MAPPING = Mapping(
    figures={
        "first_positive_rate": lambda s: s.positive_rates[0],
        "second_positive_rate": lambda s: s.positive_rates[1],
        "first_negative_rate": lambda s: 1 - s.positive_rates[0],
        "second_negative_rate": lambda s: 1 - s.positive_rates[1],
        "chance_terms": lambda s: [s.chance_positive, s.chance_negative],
        "numerator": lambda s: s.observed_agreement - s.chance_agreement,
        "denominator": lambda s: 1 - s.chance_agreement,
        "disagreements": lambda s: s.items * (1 - s.observed_agreement),
    }
)
