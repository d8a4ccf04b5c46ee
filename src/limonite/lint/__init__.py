"""Lints: code that is legal but is likely a mistake, and the levels at which it is reported.

Invariant: no lint changes what a program means, and each stays silent where it cannot be sure. A
lint is a diagnostic whose code is a name; any stage may emit one, and `sink` gives it its level.
Start reading at `check.py`.
"""
