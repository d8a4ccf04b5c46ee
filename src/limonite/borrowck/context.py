"""What the checks of one body share."""

from __future__ import annotations

from dataclasses import dataclass, field

from limonite.base.diagnostics import Diagnostic
from limonite.borrowck.accesses import Access, Accesses
from limonite.borrowck.initialisation import Initialisation
from limonite.borrowck.points import Point, Points
from limonite.borrowck.regions.api import Regions
from limonite.mir import nodes as mir
from limonite.query import Db


@dataclass(slots=True)
class Checker:
    db: Db
    body: mir.Body
    points: Points
    accesses: Accesses
    init: Initialisation
    regions: Regions
    # By what each is about, so that one mistake is reported once, however many points show it.
    errors: dict[object, Diagnostic] = field(default_factory=dict)
    blamed_uses: dict[object, mir.Place] = field(default_factory=dict)  # of use-after-move errors
    blamed_loans: dict[object, tuple[Point, Access]] = field(default_factory=dict)  # of conflicts
