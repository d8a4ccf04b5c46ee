"""Which structs and enums of a crate waste space: python wasted_space.py lib.rs"""

import sys

import limonite


def padding(variant: limonite.Variant) -> int:
    return sum(field.size for field in variant.fields if field.role == "padding")


def complaint(layout: limonite.Layout) -> str | None:
    if len(layout.variants) == 1 and (wasted := padding(layout.variants[0])):
        return f"{wasted} of {layout.size} bytes are padding"
    if len(layout.variants) > 1:
        largest, second = sorted(layout.variants, key=padding)[:2]
        if padding(second) >= max(layout.size // 2, 16):
            needed = layout.size - padding(second)
            return f"{largest.name} makes it {layout.size} bytes; the others need only {needed}"
    return None


with limonite.open_file(sys.argv[1], flags=["--crate-type=lib"]) as crate:
    if not crate.ok:
        sys.exit("\n".join(map(str, crate.diagnostics)))
    for item in crate.items():
        if item.kind in ("struct", "enum"):
            try:
                found = complaint(item.layout())
            except limonite.Error:  # it depends on a generic parameter
                continue
            if found:
                print(f"{item.location}: {item.path}: {found}")
