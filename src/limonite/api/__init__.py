"""The Python API, which `import limonite` exports. docs/python-api.md describes it.

Invariant: only records, strings and the classes here cross this boundary, and only `Error`s are
raised across it, apart from what a caller's own hook raises.
"""
