"""The view of a running program that a step hook gets.

Invariant: looking changes nothing. A read here is no access to the aliasing model or the race
detector, and is never a fault.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from limonite.api.boundary import Error, FromHook
from limonite.borrowck.naming import variable_name
from limonite.query import Db
from limonite.show import records
from limonite.show.locations import locate
from limonite.show.mir_text import instructions, statement_record
from limonite.show.running import allocation_record, byte_records
from limonite.show.spelling import item_path, spell

if TYPE_CHECKING:
    from limonite.interp.program.observation import Moment


class Step:
    """The program, just before a statement of its MIR runs. It is valid until the hook returns."""

    def __init__(self, db: Db, moment: Moment) -> None:
        self._db = db
        self._current: Moment | None = moment

    def __repr__(self) -> str:
        if self._current is None:
            return "<limonite.Step, over>"
        return f"<limonite.Step in {self.function}: {self.statement}>"

    @property
    def _moment(self) -> Moment:
        if self._current is None:
            raise Error("the program has moved on: a step is valid only until its hook returns")
        return self._current

    @property
    def function(self) -> str:
        """The path of the function that runs."""
        return item_path(self._db, self._moment.instance.def_id)

    @property
    def location(self) -> records.Location | None:
        return locate(self._moment.span, self._db.local_crate)

    @property
    def statement(self) -> records.Statement:
        moment = self._moment
        node = instructions(moment.body.blocks[moment.block])[moment.index]
        return statement_record(self._db, moment.body, node)

    @property
    def thread(self) -> int:
        """0 is the main thread."""
        return self._moment.thread

    def stack(self) -> list[tuple[str, records.Location | None]]:
        """The functions that are running, and where each is; the innermost first."""
        db = self._db
        return [
            (item_path(db, instance.def_id), locate(span, instance.def_id.crate))
            for instance, span in self._moment.stack()
        ]

    def variables(self) -> dict[str, records.Variable]:
        """The function's variables that have a value or memory, by name.

        Of two with one name, the later is given.
        """
        moment = self._moment
        return {
            name: records.Variable(
                name, spell(self._db, each.ty), each.address, byte_records(each.bytes)
            )
            for each in moment.locals()
            if (name := variable_name(moment.body, each.index))
        }

    def read(self, address: int, size: int) -> tuple[records.Byte, ...]:
        """Bytes that lie within one live allocation."""
        found = self._moment.read(address, size) if size >= 0 else None
        if found is None:
            raise Error(f"no live allocation holds {size} bytes at {address:#x}")
        return byte_records(found)

    def allocation(self, number: int) -> records.Allocation:
        """A live one. `number` is the provenance of a byte."""
        view = self._moment.allocation(number)
        if view is None:
            raise Error(f"there is no live allocation {number}")
        return allocation_record(view, self._db.local_crate)


def hook_for(db: Db, on_step: Callable[[Step], object]) -> Callable[[Moment], None]:
    def hook(moment: Moment) -> None:
        step = Step(db, moment)
        try:
            on_step(step)
        except Exception as raised:
            raise FromHook from raised
        finally:
            step._current = None

    return hook
