"""Plain paragraphs and tables, laid out here and handed to WeasyPrint as single boxes: blocks.

WeasyPrint spends most of its time on runs of text and table cells, and a key has thousands. It
still styles, places and paginates each block. Anything that this package cannot lay out stays
HTML, and a test compares the two routes.
"""
