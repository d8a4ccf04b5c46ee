"""Which public functions of a library can panic, and how: python can_panic.py lib.rs

It follows calls into the standard library, but not through function pointers or destructors, nor
into a trait's method where the type is not known.
"""

import sys

import limonite


def way_to_panic(crate: limonite.Crate, start: limonite.Item) -> list[str] | None:
    """The shortest chain of calls that ends in a panic."""
    chains, seen = [[start.path]], {start.path}
    for chain in chains:
        item = crate.item(chain[-1])
        for block in item.mir(final=True).blocks if item.has_body else ():
            end = block.statements[-1]
            callee = end.callee or ""
            if end.operation == "assert":
                return [*chain, f"a check at {end.location}"]
            if "panic_nounwind" in callee:  # only undefined behaviour gets there
                continue
            if callee.startswith(("core::panicking::", "core::slice::index::SliceIndex::index")):
                return [*chain, callee]
            if callee and callee not in seen:
                seen.add(callee)
                chains.append([*chain, callee])
    return None


with limonite.open_file(sys.argv[1], flags=["--crate-type=lib"]) as crate:
    if not crate.ok:
        sys.exit("\n".join(map(str, crate.diagnostics)))
    for item in crate.items():
        if item.kind == "function" and item.is_public and (way := way_to_panic(crate, item)):
            print(" -> ".join(way))
