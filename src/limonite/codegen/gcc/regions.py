"""A function's blocks as C, with those that run during a panic in a nested function.

C has no landing pads. It has variables whose `cleanup` function runs when their scope is left, by
a panic too. So the blocks that landings lead to go in such a function, and the variable, which is
set around each call, says which landing to take. Calls in those blocks nest another likewise.

Invariant: the variable is zero except during a call that has a landing.
"""

from __future__ import annotations

from collections.abc import Iterable

from limonite.codegen.builder import Label

ENTRY: Label = "entry"
LANDING = "landing"  # the variable


class Block:
    __slots__ = ("landings", "lines", "successors", "variables")

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.variables: list[tuple[str, str]] = []  # the type and name of each that it assigns
        self.successors: list[Label] = []
        self.landings: dict[Label, int] = {}  # with the value of `LANDING` for each


def region_lines(blocks: dict[Label, Block], landings: dict[Label, int] | None = None) -> list[str]:
    """The function's body, or else that of the nested function which handles `landings`."""
    reached = _reachable(blocks, landings or [ENTRY])
    own = {label: block for label, block in blocks.items() if label in reached}
    lines = _declarations(own.values())
    inner = {label: number for block in own.values() for label, number in block.landings.items()}
    if inner:
        lines.append("  inline __attribute__((always_inline)) void unwind(int *chosen) {")
        lines += region_lines(blocks, inner)
        lines += ["  }", f"  int {LANDING} __attribute__((cleanup(unwind))) = 0;"]
    if landings:
        cases = " ".join([f"case {number}: goto {label};" for label, number in landings.items()])
        lines.append(f"  switch (*chosen) {{ {cases} default: return; }}")
    for label, block in own.items():
        lines.append(f"{label}:")
        lines += block.lines
    return lines


def jumps_into_a_loop(blocks: dict[Label, Block]) -> bool:
    """As a coroutine does to resume. Only a loop jumps to an earlier block."""
    earlier: set[Label] = set()
    repeats: dict[Label, list[Label]] = {}
    for label, block in blocks.items():
        earlier.add(label)
        for head in earlier.intersection(block.successors):
            repeats.setdefault(head, []).append(label)
    return any(
        not _reachable(blocks, [ENTRY], avoiding=head).isdisjoint(ends)
        for head, ends in repeats.items()
    )


def _reachable(
    blocks: dict[Label, Block], starts: Iterable[Label], avoiding: Label | None = None
) -> set[Label]:
    pending = list(starts)
    reached = set(pending)
    while pending:
        for label in blocks[pending.pop()].successors:
            if label not in reached and label != avoiding:
                reached.add(label)
                pending.append(label)
    return reached


def _declarations(blocks: Iterable[Block]) -> list[str]:
    """Without `register`, unoptimised code would give every value its own place on the stack."""
    by_type: dict[str, list[str]] = {}
    for block in blocks:
        for ty, name in block.variables:
            by_type.setdefault(ty, []).append(name)
    return [f"  register {ty} {', '.join(names)};" for ty, names in by_type.items()]
