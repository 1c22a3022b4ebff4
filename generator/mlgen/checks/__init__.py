"""The checks that every family must pass. `mlgen check` and the tests both run them."""
