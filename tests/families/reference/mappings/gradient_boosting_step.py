import re

from families.reference.cases import Mapping

MAPPING = Mapping(
    figures={
        "target_total": lambda s: s.initial_prediction * len(s.residuals),
        "mse_with_unit_rate": lambda s: s.slip("no-rate", "error"),
        "log_loss_pseudo_residual": lambda s: re.search(r"log-odds is \$(.+?)\$", s.text)[1],
    }
)
