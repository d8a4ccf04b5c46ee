"""The places of a body that can be initialised or not on their own.

Invariant: the paths form one tree for each tracked local. A path has children only where the body
moves, assigns or drops a part of it, and only where Rust allows that part to be moved alone.
"""

from __future__ import annotations

from collections.abc import Collection

from limonite.mir import nodes as mir
from limonite.mir import visit
from limonite.mir.types import projected_type
from limonite.mir.visit import Use
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.queries import adt_def, destructor

# Tells the children of a path apart: a field's or element's number, a variant, or `*`.
Step = int | mir.Downcast | mir.Deref

_CHANGING = frozenset({Use.MOVE, Use.DROP, Use.STORE})


class MovePath:
    __slots__ = ("bit", "children", "mask", "parent", "place", "ty")

    def __init__(self, place: mir.Place, ty: t.Ty, parent: MovePath | None, index: int) -> None:
        self.place = place
        self.ty = ty
        self.parent = parent
        self.children: dict[Step, MovePath] = {}
        self.bit = 1 << index
        self.mask = self.bit  # its own bit, and those of all its descendants
        while parent is not None:
            parent.mask |= self.bit
            parent = parent.parent


class MovePaths:
    def __init__(self, db: Db, body: mir.Body, tracked: Collection[mir.Local]) -> None:
        self._db = db
        self.all: list[MovePath] = []
        self.roots = {
            local: self._add(mir.Place(local), body.locals[local].ty, None) for local in tracked
        }
        self._covered: dict[tuple[mir.Place, bool], list[MovePath]] = {}

    def changed_by(self, node: mir.Statement | mir.Terminator) -> list[tuple[MovePath, bool]]:
        """The paths that `node` fills (True) or empties, in order. Makes any that are new."""
        changes: list[tuple[MovePath, bool]] = []
        for place, use in visit.uses(node):
            if place.local in self.roots and use in _CHANGING:
                for path in self.covering(place, through_union=use is not Use.DROP):
                    changes.append((path, use is Use.STORE))
        return changes

    def covering(self, place: mir.Place, through_union: bool = False) -> list[MovePath]:
        """The paths that make up exactly `place`: several for a part of an array, and none for
        a place that cannot be moved from. With `through_union`, a union's field is the union."""
        found = self._covered.get((place, through_union))
        if found is None:
            found = self._covered[place, through_union] = self._descend(place, through_union)
        return found

    def closest(self, place: mir.Place) -> tuple[MovePath, tuple[mir.Projection, ...]]:
        """The innermost existing path that holds `place`, and the steps from there to it."""
        path = self.roots[place.local]
        for position, step in enumerate(place.projection):
            child = None
            if type(step) is mir.Field:
                child = path.children.get(step.index)
            elif type(step) is mir.ConstantIndex:
                child = path.children.get(step.offset)
            elif type(step) is mir.Deref or type(step) is mir.Downcast:
                child = path.children.get(step)
            if child is None:
                return path, place.projection[position:]
            path = child
        return path, ()

    def _descend(self, place: mir.Place, through_union: bool) -> list[MovePath]:
        path = self.roots.get(place.local)
        if path is None:
            return []
        for position, step in enumerate(place.projection):
            ty = path.ty
            adt = adt_def(self._db, ty.def_id) if type(ty) is t.Adt else None
            if type(step) is mir.Deref:
                if adt is None or not adt.is_box:
                    return []
                path = self._child(path, step, step)
            elif adt is not None and adt.is_union:
                is_direct = mir.DEREF not in place.projection[position:]
                return [path] if through_union and is_direct else []
            elif adt is not None and destructor(self._db, adt.def_id) is not None:
                return []
            elif type(step) is mir.Downcast:
                path = self._child(path, step, step)
            elif type(step) is mir.Field:
                path = self._child(path, step.index, step)
            elif type(ty) is not t.Array or type(step) is mir.Index:
                return []
            elif type(step) is mir.ConstantIndex:
                path = self._child(path, step.offset, step)
            else:
                assert type(step) is mir.Subslice
                return [
                    self._child(path, index, mir.ConstantIndex(index, step.end, False))
                    for index in range(step.start, step.end)
                ]
        return [path]

    def _child(self, parent: MovePath, key: Step, step: mir.Projection) -> MovePath:
        child = parent.children.get(key)
        if child is None:
            ty = projected_type(parent.ty, step)
            child = parent.children[key] = self._add(parent.place.project(step), ty, parent)
        return child

    def _add(self, place: mir.Place, ty: t.Ty, parent: MovePath | None) -> MovePath:
        path = MovePath(place, ty, parent, len(self.all))
        self.all.append(path)
        return path
