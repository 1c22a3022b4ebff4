"""Galleys: plain paragraphs and tables, set here and handed to WeasyPrint as single boxes.

WeasyPrint spends most of its time on runs of text and table cells, and a key has thousands. It
still styles, places and paginates each galley. Anything that this package does not know how to
set stays HTML, and a test compares the two routes.
"""
