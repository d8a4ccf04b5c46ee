"""The order in which the user's units are lowered. Lowering one item queues those that it uses.

Invariant: a dependency is lowered only after every crate that uses it.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator

from limonite.base.ids import CrateId
from limonite.codegen import data
from limonite.codegen.lower.function import lower_function
from limonite.codegen.placement import Placement
from limonite.codegen.reuse import Reuse
from limonite.codegen.unit import Unit
from limonite.ty.instance import Instance


def lower_all(placement: Placement) -> None:
    """All of the user's crates."""
    lower_program(placement, None)
    for _, unit in needed_dependencies(placement):
        lower_pending(unit)
        lower_program(placement, None)


def needed_dependencies(placement: Placement) -> Iterator[tuple[CrateId, Unit]]:
    """Each must be lowered, and then the program again, before the next is asked for."""
    for crate, unit in placement.dependencies.items():
        placement.seal(unit)
        if unit.pending:  # whose order would follow from what else was reused
            unit.pending = deque(sorted(unit.pending, key=lambda entry: entry[1].name))
            yield crate, unit


def lower_program(
    placement: Placement,
    reuse: Reuse | None,
    finished: Callable[[list[Unit]], None] = lambda parts: None,
) -> None:
    """`finished` is told, again and again, of the parts that will not change any more."""
    program, parts = placement.program, placement.parts
    wanted = [] if reuse is None else reuse.wanted
    while True:
        while wanted:
            program.symbol(wanted.pop())
        if (unit := next((each for each in placement.own_units() if each.pending), None)) is None:
            return
        lower_pending(unit)
        finished([part for part in parts[:-1] if not part.pending])


def lower_pending(unit: Unit) -> None:
    while unit.pending:
        item, symbol = unit.pending.popleft()
        unit.begin(item)
        if isinstance(item, Instance):
            lower_function(unit, item, symbol)
        else:
            data.define_static(unit, item, symbol)
