"""Plain text, tables and their frames, laid out here and handed to WeasyPrint as images: strips.

WeasyPrint spends most of its time on runs of text and table cells, and a key has thousands. It
still works out every style, places the strips and makes the pages. An element whose style or
content this package cannot set stays HTML, and tests compare the two routes.
"""
