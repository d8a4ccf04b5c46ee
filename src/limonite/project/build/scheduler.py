"""Building units side by side, each as soon as what it needs is there.

A library's crate file holds no machine code, so no unit ever waits for another's code generation.

Invariant: the units on the longest chains go first. After a failure nothing new starts, unless the
request says to keep going, and what is running is waited for.
"""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable
from heapq import heappop, heappush
from queue import SimpleQueue

from limonite.project.build.compiling import find_or_compile
from limonite.project.build.context import Context
from limonite.project.build.delivery import deliver
from limonite.project.build.products import Product
from limonite.project.build.scripts import find_or_run
from limonite.project.build.store import keep_within_bounds
from limonite.project.errors import BuildFailed
from limonite.project.model import Kind, Package
from limonite.project.plan.units import Mode, Unit, in_order

Work = Callable[[], Product]


def build(cx: Context, units: list[Unit]) -> None:
    """Fills `cx.products`. Raises `ProjectError`."""
    schedule = _Schedule(cx, [each for each in in_order(units) if each not in cx.products])
    with cx.store.locked(cx.project.listener):
        try:
            schedule.run()
        finally:
            cx.processes.stop()
            schedule.show_progress(is_over=True)
    if schedule.has_worked:
        keep_within_bounds()
    if schedule.failures:
        raise _together(schedule.failures)


class _Schedule:
    def __init__(self, cx: Context, units: list[Unit]) -> None:
        self._cx = cx
        self._listener = cx.project.listener
        self._positions = {unit: position for position, unit in enumerate(units)}
        self._awaited = {unit: set(unit.needs) - cx.products.keys() for unit in units}
        self._users: dict[Unit, list[Unit]] = defaultdict(list)
        self._chains: dict[Unit, int] = {}  # how many units must follow it, one after another
        for unit in reversed(units):
            self._chains[unit] = 1 + max([self._chains[u] for u in self._users[unit]], default=0)
            for need in self._awaited[unit]:
                self._users[need].append(unit)
        self._unblocked = [unit for unit in reversed(units) if not self._awaited[unit]]
        self._ready: list[tuple[int, int, Unit, Work]] = []
        self._running: list[Unit] = []
        self._results: SimpleQueue[tuple[Unit, Product | BaseException]] = SimpleQueue()
        self._announced: set[Package] = set()
        self._done = 0
        self.has_worked = False
        self.failures: list[BaseException] = []

    def run(self) -> None:
        jobs, keeps_going = self._cx.project.jobs, self._cx.project.request.keep_going
        while True:
            while self._unblocked:
                self._examine(self._unblocked.pop())
            while self._ready and len(self._running) < jobs and (keeps_going or not self.failures):
                self._start(*heappop(self._ready)[2:])
            if not self._running:
                return
            self.show_progress()
            unit, result = self._results.get()
            self._running.remove(unit)
            if isinstance(result, Product):
                self._finish(unit, result)
            else:
                self.failures.append(result)

    def _examine(self, unit: Unit) -> None:
        found = (find_or_run if unit.mode is Mode.RUN else find_or_compile)(self._cx, unit)
        if isinstance(found, Product):
            self._finish(unit, found)
        else:
            heappush(self._ready, (-self._chains[unit], self._positions[unit], unit, found))

    def _start(self, unit: Unit, work: Work) -> None:
        if not self.has_worked:
            self.has_worked = True
            self._listener.before_compiling()
        if unit.package not in self._announced and unit.mode is not Mode.RUN:
            self._announced.add(unit.package)
            verb = "Checking" if unit.mode is Mode.CHECK else "Compiling"
            self._listener.status(verb, str(unit.package.id))

        def report() -> None:
            try:
                with self._cx.jobserver.busy():
                    product = work()
                self._results.put((unit, product))
            except BaseException as failure:
                self._results.put((unit, failure))

        self._running.append(unit)
        threading.Thread(target=report, daemon=True).start()

    def _finish(self, unit: Unit, product: Product) -> None:
        self._cx.products[unit] = product
        self._done += 1
        deliver(self._cx, unit, product)
        for user in self._users[unit]:
            self._awaited[user].remove(unit)
            if not self._awaited[user]:
                self._unblocked.append(user)

    def show_progress(self, is_over: bool = False) -> None:
        names = [
            unit.package.id.name + ("(build)" if unit.target.kind is Kind.SCRIPT else "")
            for unit in self._running
        ]
        total = len(self._positions)
        self._listener.progress("Building", total if is_over else self._done, total, names)


def _together(failures: list[BaseException]) -> BaseException:
    builds = [each for each in failures if isinstance(each, BuildFailed)]
    if len(builds) < len(failures):
        return next(each for each in failures if not isinstance(each, BuildFailed))
    problem = "\n".join([each.problem for each in builds])
    return BuildFailed(problem, [error for each in builds for error in each.diagnostics])
