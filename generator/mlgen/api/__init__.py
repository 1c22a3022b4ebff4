"""A function for each command. Only those that docs/api.md lists are public.

`import mlgen` loads these modules, so they import what is slow only when they are called.
"""
