"""Credit for right working from an earlier wrong answer. It starts in `judging.py`."""
