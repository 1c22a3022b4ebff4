import re

from families.reference.cases import Mapping

MAPPING = Mapping(
    figures={
        "lasso_prior": lambda s: re.search(r"lasso has the (\w+) prior", s.text)[1].lower(),
        "ridge_prior": lambda s: re.search(r"Ridge has the (\w+) prior", s.text)[1].lower(),
    }
)
