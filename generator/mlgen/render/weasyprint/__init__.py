"""All that touches WeasyPrint, much of it through its private API.

Importing this changes nothing in WeasyPrint. tests/render/test_weasyprint.py lists what is relied
on, and benchmarks/patches.py times what each departure from the original library buys.
"""
