"""The public functions, which `mlgen` exports and the commands call."""
