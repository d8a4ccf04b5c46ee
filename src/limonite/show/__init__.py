"""Each stage of a compilation as something to read: text, JSON, or one linked page.

Invariant: this package only asks queries and formats their answers; it decides nothing.
"""
