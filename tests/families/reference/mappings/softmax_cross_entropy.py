from families.reference.cases import Mapping

MAPPING = Mapping(
    givens=lambda given: {"logits": [2, 1, 0.1], "true_class_index": 1} | given,
    figures={
        "gradient_sum": lambda s: sum(s.gradient),
        # The key says that a softmax layer has as many scores as one-vs-rest has models.
        "softmax_scores": lambda s: "softmax layer has as many scores" in s.text and s.one_vs_rest,
    },
)
