"""What to do about a mistake in a body: labels, notes and edits that are added to its diagnostic.

Invariant: this runs only for an error, so it may be slow; it infers nothing, and never decides
whether an error is reported.
"""
