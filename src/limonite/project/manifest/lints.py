"""`[lints]` as flags for the compiler.

Invariant: a lint of higher priority comes later, and so wins.
"""

from limonite.project.tables import Table

_LEVELS = ("allow", "warn", "deny", "forbid")


def lint_flags(lints: Table) -> tuple[str, ...]:
    """Those of other tools, such as clippy, mean nothing to the compiler."""
    lints.ignore(*lints)
    table = lints.table("rust")
    ranked, expected = [], []
    for name in reversed(list(table)):
        if isinstance(level := table.raw(name), str):
            entry = Table({"level": level}, table.path, (*table.keys, name))
        else:
            entry = table.table(name)
        if (level := entry.require("level", str)) not in _LEVELS:
            raise table.wrong(name, f"one of {', '.join(_LEVELS)}")
        ranked.append((entry.get("priority", int) or 0, f"--{level}={name}"))
        expected += [f"--check-cfg={each}" for each in entry.strings("check-cfg")]
    return (*[flag for _, flag in sorted(ranked, key=lambda each: each[0])], *expected)
