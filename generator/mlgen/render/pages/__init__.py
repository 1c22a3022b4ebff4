"""Fitting a paper to its pages.

A few papers are measured, and a plan says where each page begins. Every paper is then laid out
once, with those breaks and no working space, and what is left of each page is shared among its
parts. Pieces are found by the classes in the HTML, so users' own templates are fitted too.
"""
