"""A function for each command. Only those that docs/api.md lists are public.

The command line imports these modules at its start, so they import what is slow only when called.
"""
