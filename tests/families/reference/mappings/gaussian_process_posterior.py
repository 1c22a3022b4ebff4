from families.reference.cases import Mapping

# With one observation, each query's kernel vector has one entry.
MAPPING = Mapping(figures={"query_kernels": lambda s: [entry for (entry,) in s.query_kernels]})
